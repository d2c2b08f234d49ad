// Puts copies of a loop one after the other, each handing its variables to the next. Once their
// ranges have been made a partition of the loop's, the nest means what it did.
#pragma once

#include "model/nest.h"

namespace cleave {

// Makes BEFORE copies ahead of LOOP and AFTER behind it. Returns them all, with LOOP, in order.
std::vector<LoopId> repeat_loop(Nest &nest, LoopId loop, unsigned before, unsigned after);

} // namespace cleave
