// The solver's working copy of a system, and the rewrites that keep it solvable or unsolvable.
//
// Most constraints from a compiler are the bounds of a type or a counter. They are kept apart, as
// one interval per variable, so that only real relations are rows to sort, copy and combine.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "math/solver.h"

namespace cleave {

// An absent end is infinite.
struct Interval {
  std::optional<Integer> low, high;
};

// The constraints on one variable: those in which its coefficient is positive, and negative.
struct VariableBounds {
  std::vector<Affine> lower, upper;
};

class Polyhedron {
public:
  // Renumbers the variables densely, keeping their order. Also requires NEGATIVE < 0, if given.
  explicit Polyhedron(const System &system, const Affine *negative = nullptr);

  void require_nonnegative(Affine form);
  void require_zero(Affine form) { equalities_.push_back(std::move(form)); }

  // Removes every equality, and every row that the intervals or a parallel row imply. Gives the
  // answer if that reveals it; otherwise at least one row is left.
  std::optional<Feasibility> simplify(Budget &budget);
  // Narrows the intervals by what each row says about each of its variables.
  void propagate_intervals();
  // Takes out every constraint that mentions VARIABLE. Requires that there be no equalities.
  VariableBounds extract(Variable variable);

  // Forms that are at least zero, each with two variables or more and coprime coefficients.
  const std::vector<Affine> &rows() const { return rows_; }
  // Indexed by variable.
  const std::vector<Interval> &intervals() const { return intervals_; }

private:
  void bound(Variable variable, const Integer &coefficient, const Integer &constant);
  std::optional<Integer> extreme(const Affine &form, int direction,
                                 const Term *skipped = nullptr) const;
  void substitute(Variable variable, const Affine &value);
  void reduce_last_equality();
  void drop_decided_rows();
  void merge_parallel_rows();
  void find_fixed_variable();

  std::vector<Interval> intervals_;
  std::vector<Affine> rows_;
  std::vector<Affine> equalities_;
  bool contradictory_ = false; // Once set, the other members mean nothing.
};

} // namespace cleave
