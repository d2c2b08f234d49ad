// The first half of the address pass: computes the variable part of neighbouring addresses once.
//
//   a = g[y - 1][x];            base = &g + 48*y + 4*x - 48;
//   b = g[y][x + 1];     =>     a = base[0];  b = base[13];
//   c = g[y + 1][x];            c = base[24];
//
// In RTL, (long) (x + 1) is no longer known to be (long) x + 1, so this cannot be left to the
// second half. Nothing folds the base back: GIMPLE is over, and RTL moves only cheap sums into
// addresses.
//
// The base is computed in unsigned arithmetic, at the nearest common dominator of the accesses. An
// access keeps its alias set, points-to set and `restrict` information, but not its path of field
// names. For speed, functions with loops are left alone.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

void share_indices(function *fn);

} // namespace cleave
