// Turns tests and clamps on counters into bounds, so that the interior of a range has none.
//
//   for (k = 0; k < m; k++)                     for (k = max(0, -x); k < min(m, w - x); k++)
//     if (x + k >= 0 && x + k < w)      =>        sum += in[x + k];
//       sum += in[x + k];
//
//   for (x = 0; x < w; x++)                     out[0] = in[0];
//     out[x] = in[max(x - 1, 0)];       =>      for (x = 1; x < w; x++) out[x] = in[x - 1];
//
// The first narrows a loop to the iterations that do something. The second is index-set splitting:
// the borders become loops of their own. Neither changes the order of anything.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

struct BorderChanges {
  unsigned narrowed = 0, split = 0; // Loops.

  bool any() const { return narrowed || split; }
};

// Runs before subscripts are found.
BorderChanges separate_borders(Nest &nest, Assumptions &assumptions);

} // namespace cleave
