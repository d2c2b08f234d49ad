#include "model/guard/assumptions.h"

#include <algorithm>
#include <bitset>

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

template <typename Test>
bool Assumptions::each_piece(const Polynomial &value, const Where &where, Test holds) {
  for (const Piece &piece : pieces_of(nest_, value)) {
    Where there = where;
    for (const Polynomial &row : piece.rows)
      if (const std::optional<Affine> fact = nest_.linearise(row))
        there.facts.push_back(*fact);
    if (!proves(Polynomial(-1), there) && !holds(piece.value, there))
      return false;
  }
  return true;
}

bool Assumptions::proves(const Polynomial &value, const Where &where) {
  if (value.is_constant() && (value.constant() >= 0 || where.facts.empty()))
    return value.constant() >= 0;
  if (nest_.has_symbol(value, Symbol::Kind::Piecewise))
    return each_piece(value, where, [&](const Polynomial &piece, const Where &there) {
      return proves(piece, there);
    });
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
  if (nest_.has_symbol(value, Symbol::Kind::Piecewise))
    return each_piece(value, where, [&](const Polynomial &piece, const Where &there) {
      return require(piece, there);
    });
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

void Assumptions::keep_first() {
  for (GuardTerm &term : terms_)
    term.goes_first = true;
}

// A bound on the counter of loop ID: from above if SIGN is 1, from below if it is -1. A limit or a
// fact takes the place of the loop's own bound if it is plainly tighter, or if it rids VALUE of
// more counters, as `x + k < width` does for `x + k`.
Polynomial Assumptions::end_of(LoopId id, int sign, const Polynomial &value,
                               const Where &where) const {
  const Loop &loop = nest_.loops[id];
  const Affine last = loop.upper - Affine(where.before_last & only(id) ? 1 : 0);
  Polynomial best = nest_.expand(sign > 0 ? last : loop.lower);
  const auto counters_left = [&](const Polynomial &end) {
    return std::bitset<most_loops>(nest_.loops_in(value.substituted(loop.counter, end))).count();
  };
  for (const std::vector<Affine> *rows : {&loop.limits, &where.facts})
    for (const Affine &row : *rows) {
      if (row.coefficient(loop.counter) != -sign)
        continue;
      const Polynomial end = nest_.expand(row.substituted(loop.counter, 0) * sign);
      if (nest_.loops_in(end) & ~nest_.chain_set(loop.parent))
        continue;
      const Polynomial slack = (best - end) * Polynomial(sign);
      if (slack.is_constant() ? slack.constant() > 0 : counters_left(end) < counters_left(best))
        best = end;
    }
  return best;
}

std::optional<Polynomial> Assumptions::greatest(const Polynomial &value, const Where &where) {
  Polynomial bound = value;
  for (const Variable variable : value.variables()) {
    if (nest_.symbols[variable].kind != Symbol::Kind::Element)
      continue;
    const Polynomial factor = bound.coefficient(variable);
    const int sign = expected_sign(factor);
    if (!nest_.is_plain(factor) || !require(factor * Polynomial(sign), where))
      return std::nullopt;
    bound = bound.substituted(variable, nest_.symbols[variable].operands[sign > 0]);
  }
  if (!nest_.is_plain(bound))
    return std::nullopt;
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
    bound = bound.substituted(loop.counter, end_of(id, sign, bound, where));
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

std::optional<std::vector<Polynomial>> Assumptions::upper_bounds(const Polynomial &value,
                                                                 const Where &where) {
  std::vector<Polynomial> bounds;
  const bool bounded = each_piece(value, where, [&](const Polynomial &piece, const Where &there) {
    const std::optional<Polynomial> bound = greatest(piece, there);
    if (bound)
      bounds.push_back(*bound);
    return bound.has_value();
  });
  if (!bounded || bounds.empty())
    return std::nullopt;
  return bounds;
}

Piece Assumptions::at_corner(const Polynomial &value, const Where &where) const {
  Piece corner{value, {}};
  for (const Affine &fact : where.facts)
    corner.rows.push_back(nest_.expand(fact));
  for (LoopId id = where.loop; id != none; id = nest_.loops[id].parent) {
    const Loop &loop = nest_.loops[id];
    // Where VALUE is indifferent, the end that helps an inner loop to run.
    int sign = corner.value.coefficient(loop.counter).constant().sign();
    for (auto row = corner.rows.begin(); !sign && row != corner.rows.end(); ++row)
      sign = row->coefficient(loop.counter).constant().sign();
    const Polynomial end = end_of(id, sign ? sign : -1, corner.value, where);
    for (const Affine &row : own_bounds(nest_, id))
      corner.rows.push_back(nest_.expand(row));
    if (where.before_last & only(id))
      corner.rows.push_back(nest_.expand(loop.upper - Affine::variable(loop.counter) - Affine(1)));
    corner.value = corner.value.substituted(loop.counter, end);
    for (Polynomial &row : corner.rows)
      row = row.substituted(loop.counter, end);
  }
  return corner;
}

LoopId Assumptions::short_loop() {
  for (const LoopId id : nest_.loop_ids())
    if (const Loop &loop = nest_.loops[id];
        !(loop.upper - loop.lower).is_constant() && !loop.is_part &&
        (!loop.most_trips || loop.most_trips > few) &&
        proves(nest_.expand(loop.lower - loop.upper + Affine(few - 1)), Where{loop.parent, 0, {}}))
      return id;
  return none;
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
