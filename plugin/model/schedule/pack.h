// Packing: loads a tile of an array once, into a contiguous buffer, for all iterations that share
// it.
//
//   for each strip of i, j and k            for each strip of i, j and k {
//     for (i in strip)                        for (j in strip)
//       for (j in strip)              =>        for (k in strip) panel[k][j] = b[k * n + j];
//         for (k in strip)                    for (i in strip) for (j in strip)
//           c[i][j] += a[i][k] * b[k * n + j];  for (k in strip) c[i][j] += a[i][k] * panel[k][j];
//                                           }
//
// The load becomes a step of its own nest that is pinned: it runs the instance that has the start
// of i's strip for i. Its value then needs a buffer like any other that leaves its loops.
#pragma once

#include "model/schedule/layout.h"

namespace cleave {

// Whether LOAD has one value for all iterations of ACROSS. Nothing in the nest may store to it.
bool is_shared_across(const Nest &nest, StatementId load, DimId across);

// The dimension that STEP binds to the start of its strip, if that is all its binding; or none.
DimId pinned_dim(const Nest &nest, const Step &step);

// What replaces the For at PLACE: a nest for the loads of its first innermost loop that change with
// all loops on the way there but ACROSS, and then the For without those. Null if there are none.
Schedule pack(const Nest &nest, const Layout &layout, NodeId place, DimId across);

} // namespace cleave
