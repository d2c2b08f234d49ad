// Takes the condition off loads in a nest that leaves out its diagonal.
//
//   for (i = 0; i < n; i++)                     for (i = 0; i < n; i++)
//     for (j = 0; j < n; j++)                     for (j = 0; j < n; j++) {
//       if (j != i)                     =>          a = x[j], b = x[i];
//         f[i] += force(x[j], x[i]);                if (j != i) f[i] += force(a, b); }
//
// Lanes could otherwise load only one at a time, each behind its own branch.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// Runs once overlaps are resolved. It frees only loads of bytes that the original loads too, and
// that the nest does not write, so no fault or exception flag is new.
void speculate_loads(Nest &nest, Assumptions &assumptions);

} // namespace cleave
