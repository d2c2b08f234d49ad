#include "model/guard/compact.h"

#include <algorithm>

#include "model/guard/overflow.h"

namespace cleave {
namespace {

using Kind = GuardTerm::Kind;

struct Interval {
  Integer least, most;
};

Interval product(const Interval &a, const Interval &b) {
  const std::initializer_list<Integer> corners{a.least * b.least, a.least * b.most,
                                               a.most * b.least, a.most * b.most};
  return {std::min(corners), std::max(corners)};
}

// A form that is nonnegative exactly where VALUE is, with the least coefficients.
Polynomial simplest(const Nest &nest, const Polynomial &value) {
  Integer factor = 0;
  for (const auto &[monomial, coefficient] : value.terms())
    factor = monomial.empty() ? factor : gcd(factor, coefficient);
  if (factor == 0)
    return value;
  Polynomial reduced;
  for (const auto &[monomial, coefficient] : value.terms())
    reduced += Polynomial::term(monomial, floor_div(coefficient, factor));
  const Variable first = reduced.variables()[0];
  if (const Symbol &symbol = nest.symbols[first];
      symbol.kind == Symbol::Kind::Derived && abs(reduced.constant()) < Integer::power_of_two(16) &&
      symbol.divisor < Integer::power_of_two(8) &&
      (reduced - Polynomial::variable(first)).is_constant())
    return simplest(nest, symbol.dividend + Polynomial(reduced.constant() * symbol.divisor));
  return reduced;
}

class Compactor {
public:
  Compactor(const Nest &nest, std::vector<GuardTerm> guard)
      : nest_(nest), guard_(std::move(guard)) {}

  std::vector<GuardTerm> run() {
    for (GuardTerm &term : guard_)
      if (term.kind == Kind::Bounded && is_known_nonnegative(term.subject))
        term.least = std::max(term.least, std::min(term.most, Integer(0)));
      else if (is_movable(term))
        term.value = simplest(nest_, term.value);
    drop_if([&](const GuardTerm &term) { return absorb(term); });
    drop_if([&](const GuardTerm &term) { return range_of(term.value, &term).least >= 0; });
    drop_if([&](const GuardTerm &term) { return defer(term); });
    return std::move(guard_);
  }

private:
  // A prefix that is too short has another way out, so the terms on its length stay as they are.
  bool is_movable(const GuardTerm &term) const {
    return term.kind == Kind::Nonnegative && !needs_prefix(nest_, term);
  }

  // Drops each movable term for which IS_NEEDLESS says so, from the first to the last.
  template <typename Test> void drop_if(Test is_needless) {
    for (auto term = guard_.begin(); term != guard_.end();)
      term = is_movable(*term) && is_needless(*term) ? guard_.erase(term) : std::next(term);
  }

  bool is_known_nonnegative(Variable input) const {
    const std::vector<Affine> &facts = nest_.facts.inequalities();
    return std::any_of(facts.begin(), facts.end(), [&](const Affine &fact) {
      return fact.terms().size() == 1 && fact.coefficient(input) > 0 && fact.constant() <= 0;
    });
  }

  // The term that bounds INPUT ahead of BEFORE, or null.
  GuardTerm *bounds_of(Variable input, const GuardTerm *before) {
    for (GuardTerm *term = guard_.data(); term != before; term++)
      if (term->kind == Kind::Bounded && term->subject == input)
        return term;
    return nullptr;
  }

  Interval range_of(Variable variable, const GuardTerm *before) {
    const Symbol &symbol = nest_.symbols[variable];
    if (symbol.kind == Symbol::Kind::Derived) {
      const Interval whole = range_of(symbol.dividend, before);
      return {floor_div(whole.least, symbol.divisor), floor_div(whole.most, symbol.divisor)};
    }
    const GuardTerm *bounds = bounds_of(variable, before);
    return bounds ? Interval{bounds->least, bounds->most} : Interval{symbol.least, symbol.most};
  }

  Interval range_of(const Polynomial &value, const GuardTerm *before) {
    Interval sum{0, 0};
    for (const auto &[monomial, coefficient] : value.terms()) {
      Interval term{coefficient, coefficient};
      for (const Variable variable : monomial)
        term = product(term, range_of(variable, before));
      sum = {sum.least + term.least, sum.most + term.most};
    }
    return sum;
  }

  // Returns whether an earlier term has taken over from TERM. Otherwise narrows the bounds on its
  // inputs, which may then imply it.
  bool absorb(const GuardTerm &term) {
    for (GuardTerm *other = guard_.data(); other != &term; other++)
      if (other->kind == Kind::Nonnegative && (other->value - term.value).is_constant()) {
        other->value = other->value.constant() < term.value.constant() ? other->value : term.value;
        return true;
      }
    const Integer constant = term.value.constant();
    const Polynomial rest = term.value - Polynomial(constant);
    if (rest.terms().size() != 1)
      return false;
    const auto &[factors, sign] = *rest.terms().begin();
    for (const Variable factor : factors)
      if (GuardTerm *bounds = bounds_of(factor, &term)) {
        // A product of sizes is tested by the sign of each.
        const Integer least = factors.size() == 1 ? -constant : Integer(0);
        if (sign > 0 && constant <= 0 && least <= bounds->most)
          bounds->least = std::max(bounds->least, least);
        else if (factors.size() == 1 && sign < 0 && constant >= bounds->least)
          bounds->most = std::min(bounds->most, constant);
      }
    return false;
  }

  // The terms of VALUE that lower it, if it only rules out the wrapping of sums of products of
  // sizes.
  std::optional<Polynomial> burden_of(const GuardTerm &term) {
    const Integer largest_size = Integer::power_of_two(30);
    if (!is_movable(term) || term.goes_first || scans_values(nest_, term) ||
        term.value.constant() < largest_size)
      return std::nullopt;
    for (const Variable variable : term.value.variables())
      if (const Interval range = range_of(variable, &term);
          range.least < 0 || range.most > largest_size)
        return std::nullopt;
    Polynomial burden;
    for (const auto &[monomial, coefficient] : term.value.terms())
      if (coefficient < 0)
        burden += Polynomial::term(monomial, -coefficient);
    return burden;
  }

  // Makes the next term that only rules out wrapping do the work of TERM too, if that does no more.
  bool defer(const GuardTerm &term) {
    const std::optional<Polynomial> own = burden_of(term);
    for (auto next = guard_.begin() + (&term - guard_.data()) + 1; own && next != guard_.end();
         ++next) {
      std::optional<Polynomial> both = burden_of(*next);
      if (!both)
        continue;
      const Polynomial excess = *own - *both;
      for (const auto &[monomial, coefficient] : excess.terms())
        if (coefficient > 0)
          *both += Polynomial::term(monomial, coefficient);
      if (range_of(*both, &*next).most > Integer::power_of_two(guard_value_bits(nest_) + 1))
        return false;
      next->value = Polynomial(std::min(term.value.constant(), next->value.constant())) - *both;
      return true;
    }
    return false;
  }

  const Nest &nest_;
  std::vector<GuardTerm> guard_;
};

} // namespace

std::vector<GuardTerm> compacted(const Nest &nest, std::vector<GuardTerm> guard) {
  return Compactor(nest, std::move(guard)).run();
}

} // namespace cleave
