// Gives a gate to each inner loop that does nothing unless a condition holds which it never
// changes.
//
//   for (k = 0; k < n; k++)            if (wanted[i])
//     if (wanted[i])             =>      for (k = 0; k < n; k++)
//       sum += a[i][k];                    sum += a[i][k];
//
// GCC unswitches such a loop, and skips it. A new version that ran through it would be slower by
// any factor.
#pragma once

#include "model/nest.h"

namespace cleave {

void gate_idle_loops(Nest &nest);

} // namespace cleave
