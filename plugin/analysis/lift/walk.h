// Walks the control flow of a nest once, in the order of one iteration.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// The region of ROOT, which has STORES. Refuses exits that are checks unless REMOVE_CHECKS.
Result<Region> walk_region(class loop *root, std::vector<gimple *> stores, bool remove_checks);

} // namespace cleave
