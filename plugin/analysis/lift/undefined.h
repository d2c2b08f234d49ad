// Values that may never have been set.
//
//   if (use) p = a + n;
//   for (j = 0; j < n; j++)
//     if (use) p[j] = s;
//
// An overlap test on `p` would read it when `use` is false, and a copy of the store would no longer
// stand under a branch that -Wmaybe-uninitialized can match with the first.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Whether NAME, from before the nest, may be undefined and is not known to be used regardless.
bool may_be_undefined(const Region &region, tree name);

// Refuses a nest in which a statement uses such a name.
MaybeRefusal screen_undefined_values(const Region &region);

} // namespace cleave
