// The moves that keep the order of the loops: lanes, unroll-and-jam, and the distribution of an
// innermost loop. Each returns the best candidate that it finds, which may be the one it was given.
#pragma once

#include "model/plan/partition.h"
#include "model/plan/search.h"
#include "model/plan/span.h"

namespace cleave {

// For an innermost For that is still serial.
Candidate improve_innermost(Search &search, const Candidate &start, NodeId loop);

// For any other. In PLAIN the loops inside it are serial, and in TUNED they are at their best.
Candidate group_outer(Search &search, const Candidate &plain, const Candidate &tuned, NodeId loop);

// Unroll-and-jam alone.
Candidate jam(Search &search, const Candidate &start, NodeId loop);

// All of the above, for each loop in SPAN.
Candidate group_all(Search &search, Candidate start, const Span &span);

// SKETCH with LOOP distributed by PARTS, in strips if there are several.
Sketch distributed(const Nest &nest, const Sketch &sketch, NodeId loop,
                   const edit::Distribute &parts);

// SKETCH with each innermost loop of SPAN left to GCC's vectorizer, if that can take it.
Sketch delegated(const Context &context, Sketch sketch, const Span &span);

// LOOP in LANES across rows, with each innermost loop that reads along those unrolled, so that
// square blocks can be turned in registers. Impossible if none reads so.
Candidate turned(Search &search, Sketch sketch, NodeId loop, unsigned lanes);
// The best number of scalar copies for LOOP, with all else as it is.
Candidate jam_alone(Search &search, const Sketch &sketch, NodeId loop);

} // namespace cleave
