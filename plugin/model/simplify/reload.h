// Loads again an element that a loop hands to its next iteration in a variable.
//
//   t = a[0];
//   for (i = 0; i < n; i++) {            for (i = 0; i < n; i++)
//     b[i] = t + c[i];             =>      b[i] = a[i] + c[i];
//     t = a[i + 1];
//   }
//
// Partial redundancy elimination makes the left from the right, and no vector loop can pass `t` on.
// The rewrite holds if no store can touch the element between the old load and the new.
#pragma once

#include "model/nest.h"

namespace cleave {

// Whether any variable of NEST was replaced. Runs before subscripts are found.
bool reload_carried_elements(Nest &nest);

} // namespace cleave
