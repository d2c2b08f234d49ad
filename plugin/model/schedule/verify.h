// The legality check. It shares the model and the solver with the planner and nothing else, so a
// mistake in planning costs a missed optimization and not a wrong program. It shows that
//
//   1. the tree runs each instance of each statement with an effect exactly once;
//   2. each input comes from an instance of the same statement in the same iteration, and no slot
//      is reused while it is live;
//   3. any two accesses to one location, one of them a write, keep their order, so that each read
//      gets the same producer and each location the same last value.
#pragma once

#include "model/solver_limit.h"
#include "model/result.h"
#include "model/schedule/storage.h"

namespace cleave {

MaybeRefusal verify(const Nest &nest, const Node &schedule, const Storage &storage,
                    SolverLimit &limit);

} // namespace cleave
