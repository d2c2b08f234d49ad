// Translates the target's answers into the cost model's terms.
#pragma once

#include "gcc/gcc.h"

#include "model/work.h"
#include "model/machine.h"

namespace cleave {

Machine current_machine();

// A value of TYPE that takes no instruction.
Work idle_work(tree type);
// Operation CODE, which gives TYPE from a first OPERAND of that type.
Work work_of(tree_code code, tree type, tree operand);
// An assignment or a call, in a loop.
Work work_of(gimple *stmt);

} // namespace cleave
