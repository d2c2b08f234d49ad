// Edits of a whole nest, tried from the inside out. For each loop that encloses others:
//
//   - Move it innermost. Its children are first distributed by dependence cycles, and each group
//     decides for itself. Independent sums then fill the lanes of a vector while each keeps its
//     order, and columns are walked as rows. The loop that is left around it is unrolled and
//     jammed, so that an accumulator visits memory once for several terms.
//   - Unroll and jam it, which overlaps the latency of sums along rows and shares their loads.
//   - Tile it, so that what its iterations have in common is reused from the first-level cache.
#pragma once

#include "model/plan/search.h"

namespace cleave {

// Improves LOOP, a Loop of SEARCH's schedule that is still as in the source. OPEN holds the loops
// around it.
void restructure(Search &search, Node &loop, LoopSet open);

} // namespace cleave
