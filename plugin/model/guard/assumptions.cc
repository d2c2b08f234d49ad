#include "model/guard/assumptions.h"

#include <algorithm>

#include "model/domain.h"
#include "model/guard/overflow.h"

namespace cleave {
namespace {

// The sign that a symbolic stride has when its inputs are large and positive, as sizes are.
int expected_sign(const Polynomial &stride) {
  const auto leading = std::max_element(
      stride.terms().begin(), stride.terms().end(),
      [](const auto &a, const auto &b) { return a.first.size() < b.first.size(); });
  return leading->second.sign();
}

} // namespace

bool Assumptions::proves(const Polynomial &value, const Where &where) {
  if (value.is_constant())
    return value.constant() >= 0;
  const std::optional<Affine> row = nest_.linearise(value);
  if (!row)
    return false;
  System system;
  system.require_nonnegative(-*row - Affine(1));
  for (const Affine &bound : bounds_of(nest_, where.loop))
    system.require_nonnegative(bound);
  for (const LoopId loop : nest_.chain(where.loop))
    if (where.before_last & only(loop))
      system.require_nonnegative(nest_.loops[loop].upper - Affine(1) -
                                 Affine::variable(nest_.loops[loop].counter));
  for (const Affine &fact : where.facts)
    system.require_nonnegative(fact);
  for (const Affine &fact : assumed_)
    system.require_nonnegative(fact);
  add_facts(nest_, system, true);
  return proved_empty(system, limit_);
}

bool Assumptions::require(const Polynomial &value, const Where &where) {
  if (proves(value, where))
    return true;
  const std::optional<Polynomial> worst = least(value, where);
  if (!worst)
    return false;
  if (*worst != value && proves(*worst, {}))
    return true;
  if (proves(-*worst - Polynomial(1), {}))
    return false;
  GuardTerm term;
  term.value = *worst;
  add(term);
  assumed_.push_back(*nest_.linearise(*worst));
  return true;
}

bool Assumptions::require_within(const Polynomial &value, const Integer &least, const Integer &most,
                                 const Where &where) {
  // A guard cannot name the limits of a 64-bit type, so it asks for narrower ones.
  const Integer widest = Integer::power_of_two(guard_value_bits(nest_));
  const auto at_most = [&](const Polynomial &side, const Integer &limit) {
    if (limit > widest && proves(Polynomial(limit) - side, where))
      return true;
    return require(Polynomial(std::min(limit, widest)) - side, where);
  };
  return at_most(-value, -least) && at_most(value, most);
}

std::optional<Polynomial> Assumptions::greatest(const Polynomial &value, const Where &where) {
  Polynomial bound = value;
  for (LoopId id = where.loop; id != none; id = nest_.loops[id].parent) {
    const Loop &loop = nest_.loops[id];
    if (!bound.mentions(loop.counter))
      continue;
    const Polynomial stride = bound.coefficient(loop.counter);
    if (stride.mentions(loop.counter))
      return std::nullopt;
    const int sign = expected_sign(stride);
    if (!require(stride * Polynomial(sign), Where{loop.parent, 0, {}}))
      return std::nullopt;
    const Affine last = loop.upper - Affine(where.before_last & only(id) ? 1 : 0);
    bound = bound.substituted(loop.counter, nest_.expand(sign > 0 ? last : loop.lower));
  }
  if (nest_.loops_in(bound))
    return std::nullopt;
  return bound;
}

std::optional<Polynomial> Assumptions::least(const Polynomial &value, const Where &where) {
  if (const std::optional<Polynomial> negated = greatest(-value, where))
    return -*negated;
  return std::nullopt;
}

void Assumptions::publish() {
  // Rows that only rule out wrapping tell the dependence tests nothing.
  const Integer modest = Integer::power_of_two(24);
  for (const Affine &fact : assumed_)
    if (abs(fact.constant()) < modest)
      nest_.facts.require_nonnegative(fact);
  assumed_.clear();
}

} // namespace cleave
