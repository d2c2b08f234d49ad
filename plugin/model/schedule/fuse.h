// Fusion: joins two neighbouring loops whose bounds are a constant apart.
//
//   for (i = 0; i < n; i++) A(i);             for (i = 0; i <= n; i++) {
//   for (j = 0; j < n; j++) B(j);      =>       if (i < n) A(i);
//                                               if (i > 0) B(i - 1);
//                                             }
//
// That is with a shift of 1. Steps between the loops go ahead of the new one, unless they need a
// result of the first.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

// PARENT with its child INDEX joined to the next loop; null if there is none that fits. The
// dimensions CUT must be neither renamed nor shifted.
Schedule fuse(const Nest &nest, const Node &parent, unsigned index, long shift, DimSet cut);

} // namespace cleave
