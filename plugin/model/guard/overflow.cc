#include "model/guard/overflow.h"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

// A power of two takes only a shift.
bool needs_division(const Symbol &derived) {
  return gcd(derived.divisor, Integer::power_of_two(64)) != derived.divisor;
}

// Whether the target can compute VALUE without a library.
bool is_inline(const Nest &nest, const Polynomial &value) {
  const std::vector<Variable> variables = value.variables();
  return (nest.arithmetic.multiplies || value.degree() <= 1) &&
         std::all_of(variables.begin(), variables.end(), [&](Variable variable) {
           const Symbol &symbol = nest.symbols[variable];
           if (symbol.origin == Symbol::Origin::Quotient && !nest.arithmetic.divides_by_variable)
             return false;
           if (symbol.kind == Symbol::Kind::Derived)
             return (nest.arithmetic.division_bits || !needs_division(symbol)) &&
                    is_inline(nest, symbol.dividend);
           return std::all_of(symbol.operands.begin(), symbol.operands.end(),
                              [&](const Polynomial &it) { return is_inline(nest, it); });
         });
}

// The range of each input, as narrowed so far, and the magnitudes that follow from it.
class Ranges {
public:
  Ranges(const Nest &nest, unsigned fewest_input_bits)
      : nest_(nest), symbols_(nest.symbols), fewest_input_bits_(fewest_input_bits) {}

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
      if (!fit_operands(nest_.symbols[variable]))
        return false;
    for (unsigned width = bits; magnitude(value) > limit; width--) {
      if (width < fewest_input_bits_)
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
      for (const Polynomial &operand : now.operands)
        add_bounds(operand, guard);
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
  bool fit_operands(const Symbol &symbol) {
    if (symbol.kind == Symbol::Kind::Derived)
      return fit_dividend(symbol);
    const unsigned bits = symbol.origin == Symbol::Origin::Quotient
                              ? nest_.arithmetic.division_bits - 3
                              : nest_.address_bits - 4;
    return std::all_of(symbol.operands.begin(), symbol.operands.end(),
                       [&](const Polynomial &operand) { return fit(operand, bits); });
  }

  bool fit_dividend(const Symbol &derived) {
    const unsigned bits =
        needs_division(derived) ? nest_.arithmetic.division_bits - 3 : guard_value_bits(nest_);
    return derived.divisor <= Integer::power_of_two(bits) && fit(derived.dividend, bits);
  }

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
  unsigned fewest_input_bits_;
  std::vector<Variable> bounded_;
};

std::vector<Polynomial> values_in(const GuardTerm &term) {
  std::vector<Polynomial> values{term.value};
  for (const Extent *extent : {&term.first, &term.second}) {
    for (const auto *bounds : {&extent->starts, &extent->ends, &extent->lefts, &extent->rights})
      values.insert(values.end(), bounds->begin(), bounds->end());
    values.push_back(extent->pitch);
  }
  return values;
}

// The bytes of the tables of pointers that TERM reads.
std::vector<Polynomial> table_ranges_in(const Nest &nest, const GuardTerm &term) {
  std::vector<Polynomial> values;
  for (const Extent *extent : {&term.first, &term.second})
    if (const RowTable *table = nest.table_of(extent->object)) {
      values.insert(values.end(), table->firsts.begin(), table->firsts.end());
      values.insert(values.end(), table->lasts.begin(), table->lasts.end());
    }
  return values;
}

std::set<Variable> inputs_from(const Nest &nest, const GuardTerm &term, Symbol::Origin origin) {
  std::set<Variable> inputs;
  for (const Polynomial &value : values_in(term))
    for (const Variable variable : value.variables())
      if (nest.symbols[variable].origin == origin)
        inputs.insert(variable);
  return inputs;
}

// A term that loops over an array comes last: it costs most, and the original reads all of that
// array only if the loops' bounds are right and no check ends them. Just before those come the
// terms that need the length of a prefix.
std::vector<GuardTerm> in_safe_order(const Nest &nest, std::vector<GuardTerm> terms) {
  const auto rest = std::stable_partition(terms.begin(), terms.end(),
                                          [](const GuardTerm &term) { return term.goes_first; });
  const auto scans = std::stable_partition(rest, terms.end(), [&](const GuardTerm &term) {
    return table_ranges_in(nest, term).empty() && !scans_values(nest, term);
  });
  std::stable_partition(rest, scans, [&](const GuardTerm &it) { return !needs_prefix(nest, it); });
  return terms;
}

// An index or an address may wrap, but a quotient in it needs its dividend exactly.
std::vector<Polynomial> quotients_in_statements(const Nest &nest) {
  std::vector<Polynomial> quotients;
  for (const Statement &statement : nest.statements)
    for (const Polynomial *value : {&statement.index, &statement.access.offset})
      for (const Variable variable : value->variables())
        if (nest.symbols[variable].kind == Symbol::Kind::Derived ||
            nest.symbols[variable].origin == Symbol::Origin::Quotient)
          quotients.push_back(Polynomial::variable(variable));
  return quotients;
}

} // namespace

bool scans_values(const Nest &nest, const GuardTerm &term) {
  return !inputs_from(nest, term, Symbol::Origin::Scan).empty();
}

std::set<Variable> scanned_extremes(const Nest &nest, const std::vector<GuardTerm> &terms) {
  std::set<Variable> extremes;
  for (const GuardTerm &term : terms)
    extremes.merge(inputs_from(nest, term, Symbol::Origin::Scan));
  return extremes;
}

bool needs_prefix(const Nest &nest, const GuardTerm &term) {
  return !inputs_from(nest, term, Symbol::Origin::Least).empty() ||
         !inputs_from(nest, term, Symbol::Origin::Rehearsal).empty();
}

Result<std::vector<GuardTerm>> make_overflow_free(const Nest &nest,
                                                  const std::vector<GuardTerm> &terms,
                                                  const std::vector<Affine> &loop_rows,
                                                  unsigned fewest_input_bits) {
  std::vector<Polynomial> all(loop_rows.begin(), loop_rows.end());
  for (const GuardTerm &term : terms)
    for (const Polynomial &value : values_in(term))
      all.push_back(value);
  for (const Statement &statement : nest.statements)
    all.insert(all.end(), {statement.index, statement.access.offset});
  if (!std::all_of(all.begin(), all.end(), [&](const auto &it) { return is_inline(nest, it); }))
    return Refusal{"guard-needs-library",
                   "its bounds need a division or a product that is a library call on this target"};

  // Leaves room for adding a strip's width to a bound, and for the difference of two bounds.
  const unsigned loop_bits = nest.address_bits - 4;
  Ranges ranges(nest, fewest_input_bits);
  bool fits = true;
  for (const GuardTerm &term : terms)
    for (const Polynomial &value : values_in(term))
      fits &= ranges.fit(value, guard_value_bits(nest) - (term.first.object != none));
  for (const GuardTerm &term : terms)
    for (const Polynomial &value : table_ranges_in(nest, term))
      fits &= ranges.fit(value, loop_bits);
  for (const Polynomial &value : quotients_in_statements(nest))
    fits &= ranges.fit(value, guard_value_bits(nest));
  for (const Affine &row : loop_rows)
    fits &= ranges.fit(row, loop_bits);
  if (!fits || !ranges.satisfiable())
    return Refusal{"guard-overflow",
                   "its bounds and offsets are too large to check without overflow"};

  std::vector<GuardTerm> guard;
  for (const GuardTerm &term : in_safe_order(nest, terms)) {
    for (const Polynomial &value : table_ranges_in(nest, term))
      ranges.add_bounds(value, guard);
    for (const Polynomial &value : values_in(term))
      ranges.add_bounds(value, guard);
    if (term.kind != GuardTerm::Kind::Nonnegative ||
        term.value.constant() < ranges.magnitude(term.value))
      guard.push_back(term);
  }
  for (const Polynomial &value : quotients_in_statements(nest))
    ranges.add_bounds(value, guard);
  for (const Affine &row : loop_rows)
    ranges.add_bounds(row, guard);
  return guard;
}

std::optional<std::vector<GuardTerm>> fit_in_words(Nest &nest, std::vector<GuardTerm> terms,
                                                   const std::vector<Affine> &loop_rows) {
  constexpr unsigned fewest_input_bits = 12;
  const unsigned wide = std::exchange(nest.arithmetic.bits, nest.address_bits);
  // A term that rules out wrapping holds all the more with a lesser constant.
  const Integer most = Integer::power_of_two(guard_value_bits(nest));
  for (GuardTerm &term : terms)
    if (term.kind == GuardTerm::Kind::Nonnegative)
      term.value -= Polynomial(std::max(Integer(0), term.value.constant() - most));
  Result<std::vector<GuardTerm>> guard =
      make_overflow_free(nest, terms, loop_rows, fewest_input_bits);
  if (guard)
    return std::move(*guard);
  nest.arithmetic.bits = wide;
  return std::nullopt;
}

} // namespace cleave
