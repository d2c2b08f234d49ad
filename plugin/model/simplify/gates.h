// Drops the gates that are true wherever their loops have an iteration.
//
// GCC threads the entry test of one loop through that of the next, so that the second of
//
//   for (j = 0; j < i; j++) ...
//   for (j = i; j < n; j++) ...
//
// is reached if `(i > 0 && i < n) || i <= 0`. Taken for a condition on data, that would keep the
// loop from being reordered.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

void drop_implied_gates(Nest &nest, Assumptions &assumptions);

} // namespace cleave
