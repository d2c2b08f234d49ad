// Finds neighbouring loops that may be worth fusing, so that they can be lifted as one region.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Each run among the siblings LOOPS in which one comes straight after the other, and all iterate
// equally often: its first loop, and the others.
std::vector<std::pair<class loop *, std::vector<Sequel>>>
runs_among(const std::vector<class loop *> &loops);

// The names that the code between REGION's outermost loops defines and that are used after it. No
// PHI at its exit gathers these.
std::vector<tree> names_from_between(const Region &region);

} // namespace cleave
