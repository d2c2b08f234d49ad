// Translates the target's answers into the cost model's terms.
#pragma once

#include "gcc/gcc.h"

#include "model/nest.h"
#include "model/plan/machine.h"

namespace cleave {

Machine current_machine();

// A value of TYPE that takes no instruction.
Work idle_work(tree type);
// Operation CODE, which gives TYPE from a first OPERAND of that type.
Work work_of(tree_code code, tree type, tree operand);
// An assignment or a call, in a loop. PREDICATED tells that it does not run in every iteration.
Work work_of(gimple *stmt, bool predicated);

} // namespace cleave
