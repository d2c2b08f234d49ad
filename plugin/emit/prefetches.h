// Generates the prefetches of a loop: see model/schedule/prefetch.h.
#pragma once

#include "emit/emitter.h"

namespace cleave {

// Due at the top of the body of a main loop for LOOP, as opposed to a remainder.
void emit_prefetches(Emitter &emitter, NodeId loop);

} // namespace cleave
