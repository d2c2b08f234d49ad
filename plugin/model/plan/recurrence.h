// The pace that an innermost loop's own results set for it.
#pragma once

#include "model/plan/context.h"
#include "model/schedule/storage.h"

namespace cleave {

struct Recurrence {
  double cycles = 0;      // From one iteration to the next, with no limit but latency.
  double lane_cycles = 0; // Of those, what each lane of a vector loop still takes.
  // The least distance, in iterations, at which a load reads what a store of the loop wrote.
  std::optional<long> nearest_reload;
};

Recurrence recurrence_of(const Context &context, const Layout &layout, const Storage &storage,
                         NodeId loop);

} // namespace cleave
