// Carries out a plan for a base. Only the address inside a memory operand changes: the access keeps
// its place, width, volatility and alias information.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/base_plan.h"
#include "passes/address/costs.h"

namespace cleave {

// Returns false, having changed nothing, if the base cannot be computed or `limit` has been
// reached.
bool carry_out(AddressFlow &flow, const AddressCosts &costs, const BasePlan &plan);

} // namespace cleave
