// Loads that cannot fault although GCC cannot tell: those of a member through `this` or a
// reference.
//
//   for (i = 0; i < n; i++)
//     if (wanted[i]) total += table[i];     // table is a std::vector<int> &
//
// The original may never load the vector's size, but the language says that the vector is there.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

bool reads_live_member(const Region &region, const gimple *load);

} // namespace cleave
