// Carries out a plan for a base. Only the address inside a memory operand changes: the access keeps
// its place, width, volatility and alias information.
//
// Where GCC would undo `base = register + constant` after allocation, the base passes through an
// empty asm that is not volatile. An asm's memory operand only gets the shape of address that it
// had: a register, and an offset if it had one.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/base_plan.h"
#include "passes/address/costs.h"

namespace cleave {

// Returns false, having changed nothing, if the base cannot be computed or `limit` has been
// reached.
bool carry_out(AddressFlow &flow, const AddressCosts &costs, const BasePlan &plan);

} // namespace cleave
