// The quick refusals: whatever in a nest is ordered, can throw, or is past a limit.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Looks at every statement in and between the outermost loops of REGION once, and returns those
// that write memory. Refuses a sanitizer's checks unless REMOVE_CHECKS.
Result<std::vector<gimple *>> screen(const Region &region, bool remove_checks);

} // namespace cleave
