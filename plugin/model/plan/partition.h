// Distribution of an innermost loop.
//
//   1. Its statements fall into dependence cycles. A lone statement that has a vector form, or a
//      reduction, can go to the vectorizer; other cycles stay scalar.
//   2. Each component gets the earliest stage that its dependences allow, among stages that
//      alternate between vector and scalar.
//   3. Stages are merged, and components moved, while the cost model sees a gain.
//   4. Each stage becomes a loop. It repeats the loads and index arithmetic that it needs where no
//      store is in the way, and takes other values from buffers.
//
// A load is a statement of its own, so reading a[i + 1] before a[i] is overwritten, which breaks a
// cycle that only an anti-dependence closes, needs no rule of its own.
#pragma once

#include "model/plan/search.h"

namespace cleave {

// Improves LOOP, a node of SEARCH's schedule whose children are all steps. OPEN holds the loops
// around it, and TILED tells whether it already runs over a strip.
void partition(Search &search, Node &loop, LoopSet open, bool tiled);

} // namespace cleave
