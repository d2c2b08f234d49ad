// Asks the solver which instances of a statement the steps of a schedule run.
#pragma once

#include "model/schedule/layout.h"
#include "model/solver_limit.h"

namespace cleave {

class Coverage {
public:
  Coverage(const Nest &nest, const Layout &layout, SolverLimit &limit)
      : nest_(nest), layout_(layout), limit_(limit) {}

  // Whether STEP's binding pairs the points of the dimensions around it, one to one, with those of
  // its statement's counters: whether the map's determinant is 1 or -1. The others assume it.
  bool is_unimodular(StepId step) const;
  // Whether each of ROWS, over the dimensions, is nonnegative wherever BLOCK runs.
  bool hold_in(NodeId block, const std::vector<Affine> &rows) const;
  // Whether STEP runs no instance that the source does not.
  bool stays_in_domain(StepId step) const;
  // Whether A and B, of one statement, run no instance twice.
  bool are_disjoint(StepId a, StepId b) const;
  // Whether STEPS, of one statement in LOOP, run every instance between them.
  bool cover(const std::vector<StepId> &steps, LoopId loop) const;

private:
  std::vector<Affine> instances(StepId step, unsigned number, System &system) const;
  bool is_empty(System system) const;

  const Nest &nest_;
  const Layout &layout_;
  SolverLimit &limit_;
};

} // namespace cleave
