// Emits a guard: its terms in order, each tested only if all before it have passed.
#pragma once

#include "emit/inputs.h"

namespace cleave {

// Whether GCC is to be kept from hoisting the work of GUARD and its version out of the enclosing
// loops. Sizes that the guard turns away would pay for it, in time and in registers.
bool resists_hoisting(const Lifted &lifted, const std::vector<GuardTerm> &guard);

// Leaves BUILDER where all of GUARD has passed. A term that fails jumps to FALLBACK; but if it
// only finds a prefix too short, to RETRY unless that is null.
void emit_guard(const Lifted &lifted, const std::vector<GuardTerm> &guard, Builder &builder,
                Inputs &inputs, basic_block fallback, basic_block retry = nullptr);

} // namespace cleave
