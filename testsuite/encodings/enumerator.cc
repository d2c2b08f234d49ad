#include "enumerator.h"

#include <algorithm>
#include <cassert>

namespace cleave::encodings {

using facts::Formula;

Enumerator::Enumerator(const facts::Problem &problem, const facts::Value &result)
    : by_count_(problem.ranges().size() + 1), result_(lowered(result.form)) {
  for (const facts::Range &range : problem.ranges())
    ranges_.emplace_back(range.low.to_long(), range.high.to_long());
  const auto add = [&](const Formula &formula) {
    Constraint constraint = lowered(formula);
    by_count_[count_of(constraint)].push_back(std::move(constraint));
  };
  std::for_each(problem.rows().begin(), problem.rows().end(), add);
  std::for_each(problem.clauses().begin(), problem.clauses().end(), add);
  // The prover folds comparisons by this range, so it is a part of the claim.
  add(Formula::nonnegative(result.form - result.range.low));
  add(Formula::nonnegative(result.range.high - result.form));
}

Enumerator::Constraint Enumerator::lowered(const Affine &form) {
  Constraint constraint;
  constraint.constant = form.constant().to_long();
  for (const Term &term : form.terms()) {
    constraint.terms.emplace_back(term.variable, term.coefficient.to_long());
    assert(term.variable < 64);
    constraint.variables |= Variables{1} << term.variable;
  }
  return constraint;
}

Enumerator::Constraint Enumerator::lowered(const Formula &formula) {
  Constraint constraint = lowered(formula.form());
  constraint.kind = formula.kind();
  for (const Formula &part : formula.parts()) {
    constraint.parts.push_back(lowered(part));
    constraint.variables |= constraint.parts.back().variables;
  }
  return constraint;
}

// How many variables must have values before CONSTRAINT has one.
unsigned Enumerator::count_of(const Constraint &constraint) {
  return constraint.variables ? 64 - __builtin_clzll(constraint.variables) : 0;
}

long Enumerator::value_of(const Constraint &form) const {
  long sum = form.constant;
  for (const auto &[variable, coefficient] : form.terms)
    sum += coefficient * point_[variable];
  return sum;
}

bool Enumerator::holds(const Constraint &constraint) const {
  if (constraint.kind == Formula::Kind::Nonnegative)
    return value_of(constraint) >= 0;
  if (constraint.kind == Formula::Kind::Zero)
    return value_of(constraint) == 0;
  const bool needs_all = constraint.kind == Formula::Kind::All;
  for (const Constraint &part : constraint.parts)
    if (holds(part) != needs_all)
      return !needs_all;
  return needs_all;
}

// The first FIXED variables have their values. Returns nothing if those extend to a solution, and
// otherwise the ones that are to blame, so that the search can jump back over the rest.
std::optional<Enumerator::Variables> Enumerator::extend(unsigned fixed, unsigned inputs,
                                                        const IsWanted &is_wanted) {
  for (const Constraint &constraint : by_count_[fixed])
    if (!holds(constraint))
      return constraint.variables;
  if (fixed == count_of(result_) && !is_wanted(value_of(result_)))
    return result_.variables;
  if (fixed == ranges_.size())
    return std::nullopt;
  if (fixed < inputs)
    return extend(fixed + 1, inputs, is_wanted);
  const Variables own = Variables{1} << fixed;
  Variables blamed = 0;
  for (point_[fixed] = ranges_[fixed].first; point_[fixed] <= ranges_[fixed].second;
       ++point_[fixed]) {
    const std::optional<Variables> conflict = extend(fixed + 1, inputs, is_wanted);
    if (!conflict || !(*conflict & own))
      return conflict;
    blamed |= *conflict & ~own;
  }
  return blamed;
}

bool Enumerator::admits(const std::vector<long> &inputs, const IsWanted &is_wanted) {
  for (std::size_t i = 0; i < inputs.size(); ++i)
    if (inputs[i] < ranges_[i].first || inputs[i] > ranges_[i].second)
      return false;
  point_ = inputs;
  point_.resize(ranges_.size());
  return !extend(0, inputs.size(), is_wanted);
}

} // namespace cleave::encodings
