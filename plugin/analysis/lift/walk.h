// Walks the control flow of a nest once, in the order of one iteration.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Fills in REGION, which knows its outermost loops and its stores. Refuses exits that are checks
// unless REMOVE_CHECKS.
MaybeRefusal walk_region(Region &region, bool remove_checks);

} // namespace cleave
