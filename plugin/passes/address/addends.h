// Gives neighbouring constants that are added to different variables one value, and moves the
// differences into the accesses.
//
//   a = *(x + 0x40006006);             a = *((x + 0x40006002) + 4);
//   *(y + 0x40006002) = b;      =>     *(y + 0x40006002) = b;
//
// These addresses are not a constant apart, so they have no common base. Only the constant is
// shared, by GCC's own passes once it is the same.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

void share_addends(function *fn);

} // namespace cleave
