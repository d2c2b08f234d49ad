// Asks the solver whether a schedule keeps two accesses in the order of the source.
//
// Strips and groups are taken to start anywhere. All that is used of them is that two iterations in
// one are less than its width apart, and that an iteration in a later one has the greater counter.
// So remainders need no proof of their own.
#pragma once

#include "model/schedule/layout.h"
#include "model/solver_limit.h"

namespace cleave {

// The pairs of an instance of step A and an instance of step B, by the twins of its dimensions,
// that touch one location. Two accesses to a carried variable do so within one run of its loop.
System collisions(const Nest &nest, const Layout &layout, StepId a, StepId b);

// Whether each of PAIRS that the source runs A first, the schedule does too.
bool keeps_order(const Nest &nest, const Layout &layout, StepId a, StepId b, const System &pairs,
                 SolverLimit &limit);

// Iterations of LOOP that are this far apart or more run step A of the earlier one before step B of
// the later.
unsigned ordered_from(const Nest &nest, const Layout &layout, NodeId loop, StepId a, StepId b);

// The second instance's value of DIM, less the first's.
Affine distance_in(const Nest &nest, DimId dim);

} // namespace cleave
