// The second half of the address pass: gives neighbouring addresses one base register.
//
//   r1 = 0x40012c28; [r1] = a            b = 0x40012c14
//   r2 = 0x40012c2c; [r2] = c     =>     [b + 20] = a; [b + 24] = c; [b] = 1
//   r3 = 0x40012c14; [r3] = 1
//
// Constant and forward propagation, in GIMPLE and in RTL, would fold such a base back into its
// uses, so this runs after the last of them, just before register allocation. The base then needs
// no disguise, the allocator may recompute it rather than spill it, and what stock GCC would emit
// is there to be priced.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

void share_bases(function *fn);

} // namespace cleave
