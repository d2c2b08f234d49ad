// The solver's part of dependence testing: which of the remaining direction vectors really occur.

#pragma once

#include <optional>
#include <vector>

#include "model/dependence/subscripts.h"

namespace cleave {

// For each common loop, the directions not yet ruled out.
using DirectionChoices = std::vector<std::vector<Direction>>;

class DirectionSearch {
public:
  // PROBLEM and BUDGET must outlive this object.
  DirectionSearch(const SubscriptProblem &problem, Budget &budget);

  // The vectors drawn from CHOICES that the solver does not refute, sorted. Call it once.
  std::vector<std::vector<Direction>> run(const DirectionChoices &choices);
  bool refuted_any() const { return refuted_any_; }
  bool kept_any_unproved() const { return kept_any_unproved_; }

  // The distance at LEVEL under DIRECTIONS, where it is not Equal, if proved to be one constant.
  std::optional<Integer> constant_distance(const std::vector<Direction> &directions,
                                           unsigned level);

private:
  Affine difference(unsigned level) const;
  void require_direction(System &system, unsigned level, Direction direction) const;
  Feasibility ask(const System &system);
  bool is_free(unsigned level) const;
  bool allows_every_direction(const System &system, std::size_t first);
  void accept_all(const DirectionChoices &choices, std::size_t first);
  void refine(const System &system, const DirectionChoices &choices, std::size_t first);

  const SubscriptProblem &problem_;
  Budget &budget_;
  System meeting_; // The domain, with every subscript meeting.

  // The levels with a choice, in search order: from first_free_ on, those that is_free accepts.
  std::vector<unsigned> open_levels_;
  std::size_t first_free_ = 0;
  std::vector<Direction> current_;
  std::vector<std::vector<Direction>> found_;
  bool refuted_any_ = false;
  bool kept_any_unproved_ = false;
};

} // namespace cleave
