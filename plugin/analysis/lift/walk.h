// Walks the control flow of a nest once, in the order of one iteration, to fill in its Region.
#pragma once

#include "analysis/lift/invariants.h"

namespace cleave {

// Refuses exits that are checks unless REMOVE_CHECKS.
MaybeRefusal walk_region(Region &region, Invariants &invariants, bool remove_checks);

} // namespace cleave
