// A version of a nest for a run-time stride of 1.
//
//   for (i = 0; i < n; i++)            if (step == 1)
//     y[i * step] += x[i];       =>      for (i = 0; i < n; i++) y[i] += x[i];
//
// Only an input that looks like a stride is tried, not the pitch of a row that the loop walks
// across.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// Takes as 1 each input that is likely to be, and would then make an access of NEST contiguous. The
// guard tests that. Returns whether there was any. Runs before subscripts are found.
bool assume_unit_strides(Nest &nest, Assumptions &assumptions);

} // namespace cleave
