// The shapes of schedule that can be generated at all, whatever their statements do.
#pragma once

#include "model/schedule/layout.h"

namespace cleave {

// Whether the node ID has bounds that can be computed where it stands, and a grouping that can be
// generated there.
bool is_well_formed(const Nest &nest, const Layout &layout, NodeId id);

// The unrolled dimension that gives the copies of the For ID different bounds, or none.
DimId ragged_by(const Nest &nest, const Layout &layout, NodeId id);

} // namespace cleave
