// Runs a statement of the source again, on scalars: for all lanes at once, or lane by lane.
#pragma once

#include "emit/emitter.h"

namespace cleave {

// A copy of what STEP computes, loads or stores, with OPERANDS for those of its source's names.
// Returns its result.
tree scalar_copy(Emitter &emitter, StepId step, std::vector<tree> operands);

// The values that MAKE gives from the scalars of OPERANDS in each lane, and the lane's number. It
// runs only where MASK is true, if that is not null.
using LaneCode = std::function<tree(const std::vector<tree> &, unsigned)>;
Value lane_by_lane(Emitter &emitter, StepId step, const std::vector<Value> &operands,
                   const Value *mask, const LaneCode &make);

bool are_uniform(const std::vector<Value> &values);
// The trees of VALUES in a row.
std::vector<tree> trees_of(const std::vector<Value> &values);

} // namespace cleave
