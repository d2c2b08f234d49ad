// The cycles that a schedule spends on cache misses.
//
// For each level of cache, the working set of one iteration is summed over all streams, from the
// outermost loop inwards. At the first loop where it fits, each line is fetched once for each run.
#pragma once

#include "model/plan/context.h"
#include "model/plan/sizes.h"

namespace cleave {

// The iterations of one run of LOOP, a For or a Strip.
double range_of(const Nest &nest, const Layout &layout, NodeId loop, const Sizes &sizes);

// By node: the cycles for the accesses of the blocks directly inside it, over all of its runs.
std::vector<double> miss_cycles(const Context &context, const Layout &layout, const Sizes &sizes);

// The share of the runs of NODE in which one of its children runs. The test of a fused loop's bound
// has nothing on its other side, and seldom fails.
double share_of_side(const Node &node);

} // namespace cleave
