// The dependences of a nest, as direction and distance vectors. The planner steers by them; the
// legality check does not read them.
#pragma once

#include "model/solver_limit.h"
#include "model/nest.h"
#include "model/dependence/subscripts.h"

namespace cleave {

// An instance of `source` must run before an instance of `sink`.
struct Dependence {
  enum class Kind { Scalar, Control, Flow, Anti, Output };
  Kind kind = Kind::Scalar;
  StatementId source = none, sink = none;
  // The loops around both, by how the source's counter compares with the sink's. A loop in
  // neither set has them equal; one in both may have any direction.
  LoopSet less = 0, greater = 0;
  std::vector<std::optional<Affine>> distances; // By depth, where fixed; may be empty.
  std::optional<SplitPoint> split;
  const char *test = nullptr; // Which test decided it; null for values.

  bool carried() const { return less != 0; }
  bool through_memory() const { return test != nullptr; }
  // The distance in the loop at DEPTH, if that is a constant.
  std::optional<long> distance(unsigned depth) const;
};

using Dependences = std::vector<Dependence>;

// All dependences among the iterations in which each of the rows in RANGE is nonnegative. If
// LIMIT is reached, some are missing.
Dependences find_dependences(const Nest &nest, const std::vector<Affine> &range,
                             SolverLimit &limit);

} // namespace cleave
