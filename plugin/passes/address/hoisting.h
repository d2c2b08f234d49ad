// Keeps a function's invariants in their loops, where hoisting them would make it larger.
//
//   s0 = &table;  s1 = 1000;                   for (...) {
//   for (...) {                        =>        a0 = &table;  a1 = 1000;
//     a0 = s0;  a1 = s1;  call                   call
//   }                                          }
//
// GCC's RTL invariant motion prices a constant by its time, even at -Os. Before a loop with calls
// it then takes a saved register, which must be pushed, popped and copied from.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// The name of GCC's pass.
constexpr const char *invariant_motion = "loop2_invariant";

// Turns that pass off for FN, if a trial shows a saving. It must be the next to run.
void weigh_hoisting(function *fn);

} // namespace cleave
