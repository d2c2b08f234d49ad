#include "model/guard/overflow.h"

#include <algorithm>

namespace cleave {
namespace {

// The range of each input, as narrowed so far, and the magnitudes that follow from it.
class Ranges {
public:
  explicit Ranges(const Nest &nest) : nest_(nest), symbols_(nest.symbols) {}

  // The most that the terms of VALUE other than its constant can add up to, in any order.
  Integer magnitude(const Polynomial &value) const {
    Integer sum = 0;
    for (const auto &[monomial, coefficient] : value.terms()) {
      Integer product = monomial.empty() ? Integer(0) : abs(coefficient);
      for (const Variable variable : monomial)
        product *= std::max(Integer(1), magnitude(variable));
      sum += product;
    }
    return sum;
  }

  // Narrows the inputs of VALUE until its magnitude is within 2^BITS.
  bool fit(const Polynomial &value, unsigned bits) {
    const Integer limit = Integer::power_of_two(bits);
    std::vector<Variable> inputs;
    collect_inputs(value, inputs);
    for (const Variable variable : value.variables())
      if (symbols_[variable].kind == Symbol::Kind::Derived &&
          !fit(symbols_[variable].dividend, guard_value_bits))
        return false;
    for (unsigned width = bits; magnitude(value) > limit; width--) {
      if (width < fewest_input_bits)
        return false;
      const Integer bound = Integer::power_of_two(width);
      for (const Variable input : inputs) {
        symbols_[input].least = std::max(symbols_[input].least, -bound);
        symbols_[input].most = std::min(symbols_[input].most, bound);
      }
    }
    return abs(value.constant()) <= limit * 2;
  }

  // Appends to GUARD a term for each narrowed input of VALUE that has none yet.
  void add_bounds(const Polynomial &value, std::vector<GuardTerm> &guard) {
    std::vector<Variable> inputs;
    collect_inputs(value, inputs);
    for (const Variable input : inputs) {
      const Symbol &now = symbols_[input];
      const Symbol &before = nest_.symbols[input];
      if ((now.least == before.least && now.most == before.most) ||
          std::count(bounded_.begin(), bounded_.end(), input))
        continue;
      bounded_.push_back(input);
      GuardTerm term;
      term.kind = GuardTerm::Kind::Bounded;
      term.subject = input;
      term.least = now.least;
      term.most = now.most;
      guard.push_back(term);
    }
  }

  bool satisfiable() const {
    return std::all_of(symbols_.begin(), symbols_.end(),
                       [](const Symbol &symbol) { return symbol.least <= symbol.most; });
  }

private:
  // Bounding inputs more tightly than this would turn ordinary sizes away.
  static constexpr unsigned fewest_input_bits = 8;

  Integer with_constant(const Polynomial &value) const {
    return magnitude(value) + abs(value.constant());
  }

  Integer magnitude(Variable variable) const {
    const Symbol &symbol = symbols_[variable];
    if (symbol.kind == Symbol::Kind::Input)
      return std::max(abs(symbol.least), abs(symbol.most));
    if (symbol.kind == Symbol::Kind::Derived)
      return ceil_div(with_constant(symbol.dividend), symbol.divisor);
    const Loop &loop = nest_.loops[symbol.loop];
    return std::max(with_constant(loop.lower), with_constant(loop.upper));
  }

  void collect_inputs(const Polynomial &value, std::vector<Variable> &inputs) const {
    for (const Variable variable : value.variables()) {
      const Symbol &symbol = symbols_[variable];
      if (symbol.kind == Symbol::Kind::Input) {
        inputs.push_back(variable);
      } else if (symbol.kind == Symbol::Kind::Derived) {
        collect_inputs(symbol.dividend, inputs);
      } else {
        collect_inputs(nest_.loops[symbol.loop].lower, inputs);
        collect_inputs(nest_.loops[symbol.loop].upper, inputs);
      }
    }
  }

  const Nest &nest_;
  std::vector<Symbol> symbols_;
  std::vector<Variable> bounded_;
};

std::vector<Polynomial> values_in(const GuardTerm &term) {
  std::vector<Polynomial> values{term.value};
  for (const Extent *extent : {&term.first, &term.second}) {
    values.insert(values.end(), extent->starts.begin(), extent->starts.end());
    values.insert(values.end(), extent->ends.begin(), extent->ends.end());
  }
  return values;
}

} // namespace

Result<std::vector<GuardTerm>> make_overflow_free(const Nest &nest,
                                                  const std::vector<GuardTerm> &terms,
                                                  const std::vector<Affine> &loop_rows) {
  // Leaves room for adding a strip's width to a bound, and for the difference of two bounds.
  const unsigned loop_bits = nest.address_bits - 4;
  Ranges ranges(nest);
  bool fits = true;
  for (const GuardTerm &term : terms)
    for (const Polynomial &value : values_in(term))
      fits &= ranges.fit(value, guard_value_bits - (term.kind == GuardTerm::Kind::Apart));
  for (const Affine &row : loop_rows)
    fits &= ranges.fit(row, loop_bits);
  if (!fits || !ranges.satisfiable())
    return Refusal{"its bounds and offsets are too large to check without overflow"};

  std::vector<GuardTerm> guard;
  for (const GuardTerm &term : terms) {
    for (const Polynomial &value : values_in(term))
      ranges.add_bounds(value, guard);
    if (term.kind != GuardTerm::Kind::Nonnegative ||
        term.value.constant() < ranges.magnitude(term.value))
      guard.push_back(term);
  }
  for (const Affine &row : loop_rows)
    ranges.add_bounds(row, guard);
  return guard;
}

} // namespace cleave
