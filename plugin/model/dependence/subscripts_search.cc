// Directions are fixed one loop at a time, and a refuted prefix ends its whole subtree. Loops that
// no subscript mentions would triple the work each, so one question tries to settle them together.

#include "model/dependence/subscripts_search.h"

#include <algorithm>
#include <utility>

#include "model/dependence/subscripts_delta.h"

namespace cleave {
namespace {

// The search for a constant distance stops here. Longer ones are reported as not fixed.
constexpr long longest_searched_distance = 1024;

} // namespace

DirectionSearch::DirectionSearch(const SubscriptProblem &problem, Budget &budget)
    : problem_(problem), budget_(budget), meeting_(problem.domain) {
  for (const SubscriptProblem::Pair &pair : problem.subscripts) {
    Band band = meeting_band(pair);
    if (band.normalize() && band.width == 0) {
      meeting_.require_zero(std::move(band.form));
    } else {
      meeting_.require_nonnegative(band.width - band.form);
      meeting_.require_nonnegative(std::move(band.form));
    }
  }
}

Affine DirectionSearch::difference(unsigned level) const {
  return Affine::variable(problem_.sink_counters[level]) -
         Affine::variable(problem_.source_counters[level]);
}

void DirectionSearch::require_direction(System &system, unsigned level, Direction direction) const {
  if (direction == Direction::Equal)
    system.require_zero(difference(level));
  else
    system.require_nonnegative(difference(level) * (direction == Direction::Less ? 1 : -1) - 1);
}

// Thousands of easy questions take long too, so each pays for being set up.
Feasibility DirectionSearch::ask(const System &system) {
  return budget_.spend(system.inequalities().size() / 2) ? solve(system, budget_)
                                                         : Feasibility::Unknown;
}

// Whether the sink's counter at LEVEL is in no equation.
bool DirectionSearch::is_free(unsigned level) const {
  return std::none_of(
      meeting_.equalities().begin(), meeting_.equalities().end(),
      [&](const Affine &form) { return form.mentions(problem_.sink_counters[level]); });
}

// Looks for a solution of SYSTEM that is Equal at the open levels from FIRST on, and stays a
// solution when any of their sink counters move by one either way.
bool DirectionSearch::allows_every_direction(const System &system, std::size_t first) {
  System roomy;
  for (const Affine &form : system.equalities())
    roomy.require_zero(form);
  for (Affine form : system.inequalities()) {
    for (std::size_t i = first; i < open_levels_.size(); ++i) {
      const Integer coefficient = form.coefficient(problem_.sink_counters[open_levels_[i]]);
      if (coefficient != 0)
        form -= difference(open_levels_[i]) * coefficient + abs(coefficient);
    }
    roomy.require_nonnegative(std::move(form));
  }
  return ask(roomy) == Feasibility::NonEmpty;
}

void DirectionSearch::accept_all(const DirectionChoices &choices, std::size_t first) {
  if (first == open_levels_.size()) {
    found_.push_back(current_);
    return;
  }
  for (const Direction direction : choices[open_levels_[first]]) {
    current_[open_levels_[first]] = direction;
    accept_all(choices, first + 1);
  }
}

// SYSTEM has the directions of all levels but the open ones from FIRST on.
void DirectionSearch::refine(const System &system, const DirectionChoices &choices,
                             std::size_t first) {
  const bool complete = first == open_levels_.size();
  if (!complete && first >= first_free_ && allows_every_direction(system, first)) {
    accept_all(choices, first);
    return;
  }
  const Feasibility answer = ask(system);
  if (answer == Feasibility::Empty) {
    refuted_any_ = true;
    return;
  }
  if (complete || answer == Feasibility::Unknown) {
    kept_any_unproved_ |= answer == Feasibility::Unknown;
    accept_all(choices, first);
    return;
  }
  const unsigned level = open_levels_[first];
  for (const Direction direction : choices[level]) {
    System narrower = system;
    require_direction(narrower, level, direction);
    current_[level] = direction;
    refine(narrower, choices, first + 1);
  }
}

std::vector<std::vector<Direction>> DirectionSearch::run(const DirectionChoices &choices) {
  System system = meeting_;
  current_.resize(problem_.common);
  for (unsigned level = 0; level < problem_.common; ++level) {
    if (choices[level].size() == 1) {
      current_[level] = choices[level][0];
      require_direction(system, level, current_[level]);
    } else {
      open_levels_.push_back(level);
    }
  }
  const auto free = std::stable_partition(open_levels_.begin(), open_levels_.end(),
                                          [&](unsigned level) { return !is_free(level); });
  first_free_ = static_cast<std::size_t>(free - open_levels_.begin());
  refine(system, choices, 0);
  std::sort(found_.begin(), found_.end());
  return std::move(found_);
}

std::optional<Integer> DirectionSearch::constant_distance(const std::vector<Direction> &directions,
                                                          unsigned level) {
  System system = meeting_;
  // For setting up the two questions that it asks at least.
  if (!budget_.spend(system.inequalities().size()))
    return std::nullopt;
  for (unsigned other = 0; other < problem_.common; ++other)
    require_direction(system, other, directions[other]);
  const int sign = directions[level] == Direction::Less ? 1 : -1;
  const Affine length = difference(level) * sign;

  // Find the greatest proved lower bound, by doubling and then by bisection.
  long proved = 1;
  long unproved = 2;
  while (implies(system, length - unproved, budget_)) {
    if (unproved > longest_searched_distance)
      return std::nullopt;
    proved = std::exchange(unproved, 2 * unproved);
  }
  while (unproved - proved > 1) {
    const long middle = (proved + unproved) / 2;
    (implies(system, length - middle, budget_) ? proved : unproved) = middle;
  }
  if (!implies(system, proved - length, budget_))
    return std::nullopt;
  return sign * proved;
}

} // namespace cleave
