// The cost of one iteration of an innermost loop, as scalar and as vector code.
#pragma once

#include "model/plan/body.h"

namespace cleave {

struct Iteration {
  double cycles = 0;       // As far as throughput decides. For vector code, those of one lane.
  double instructions = 0; // Likewise.
  double recurrence = 0;   // Cycles that the longest chain through iterations adds in each.
  double lanes = 1;        // Iterations that run as one.
};

Iteration scalar_iteration(const Body &body);
Iteration vector_iteration(const Body &body);

} // namespace cleave
