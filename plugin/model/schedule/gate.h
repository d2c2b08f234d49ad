// Tells where one test ahead of a generated loop can skip it, for the code generator and its price.
#pragma once

#include "model/schedule/storage.h"

namespace cleave {

// A step of LOOP whose predicate is the gate of the source's loop and is known ahead of LOOP; or
// none. It may still differ between the copies of the groups around.
StepId gated_step(const Nest &nest, const Layout &layout, const Storage &storage, NodeId loop);

} // namespace cleave
