// Keeps an element that a loop updates in every iteration in a carried variable instead.
//
//   for (k = 0; k < n; k++)            t = c[j];
//     c[j] += a[k] * b[k][j];    =>    for (k = 0; k < n; k++) t += a[k] * b[k][j];
//                                      c[j] = t;
//
// GCC does this only where it can see that the arrays are distinct. Behind the guard they are, and
// the planner then meets one form of accumulator however the source spelled it. The new load and
// store run only if the loop does, so they touch nothing that the original would not.
#pragma once

#include "model/solver_limit.h"
#include "model/dependence/dependence.h"

namespace cleave {

// Promotes all that it can in NEST, drops what is dead, and returns the dependences of the result.
Dependences promote_accumulators(Nest &nest, SolverLimit &limit);

} // namespace cleave
