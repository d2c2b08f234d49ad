// The search for the best order of a nest's loops.
//
// It climbs from the innermost loops outwards. Each loop is tried where it is and further inside,
// and each order is judged only once it has been given its lanes and jams: an interchange alone
// seldom pays.
#pragma once

#include "model/plan/search.h"

namespace cleave {

// The best that can be made of START, whose loops are all serial, by edits inside the node WITHIN.
Candidate improve(Search &search, Candidate start, NodeId within = root_node);

// SKETCH with LOOP moved to above its SPARED innermost levels, in strips if values must wait for
// it.
Candidate sunk(Search &search, const Sketch &sketch, NodeId loop, unsigned spared);

// The parts into which LOOP falls: one for each cycle with a loop in it, and one for each run of
// statements between them.
edit::Distribute outer_parts(const Context &context, const Layout &layout, NodeId loop);

} // namespace cleave
