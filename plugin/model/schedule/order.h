// Asks the solver whether a schedule keeps two accesses in the order of the source.
//
// Strips are taken to start anywhere: all that is used of them is that two iterations in one strip
// are less than its width apart, and that an iteration in a later strip has the greater counter.
#pragma once

#include "model/solver_limit.h"
#include "model/schedule/schedule.h"

namespace cleave {

// The pairs of an instance of leaf A and an instance of leaf B (by the twins of its counters) that
// touch one location. Two accesses to a carried variable do so within one run of its loop.
System meetings(const Nest &nest, const Leaf &a, const Leaf &b);

// Whether each pair in MEETINGS that the source runs A first, the schedule does too. A_LEADS tells
// whether A comes first in the text of the schedule.
bool keeps_order(const Nest &nest, const Leaf &a, const Leaf &b, bool a_leads,
                 const System &meetings, SolverLimit &limit);

// B's counter of LOOP, less A's.
Affine distance_in(const Nest &nest, LoopId loop);

} // namespace cleave
