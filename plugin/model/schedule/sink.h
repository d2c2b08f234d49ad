// Interchange: moves a loop inside the loops that it encloses.
//
//   for (j = 0; j < n; j++) {              for (j = 0; j < n; j++) A(j);
//     A(j);                         =>     for (k = 0; k < n; k++)
//     for (k = j; k < n; k++) B(j, k);       for (j = 0; j < n && j <= k; j++) B(j, k);
//   }
//
// A bound that ties the two loops goes to the one that ends up inside. The other gets its shadow.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

// What replaces LOOP when it sinks to above the SPARED innermost levels; null if it passes no loop.
// IS_STRIPPED tells that a Strip of its dimension is around it.
Schedule sink(const Nest &nest, const Node &loop, unsigned spared, bool is_stripped);

} // namespace cleave
