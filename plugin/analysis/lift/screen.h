// The quick refusals: whatever in a nest is ordered, can throw, or is past a limit.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Looks at every statement of REGION's nest once, and records its stores.
MaybeRefusal screen(Region &region);

} // namespace cleave
