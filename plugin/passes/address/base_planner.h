// Chooses the bases of a function, greedily, the one that saves most first. It changes nothing.
//
// Each address of a group is tried as the base, for all the uses and for those between two calls.
// A base is set at the nearest common dominator of its uses, or before the loops around that point.
// For speed, only savings made on every path count, and no base is made live in a loop, across a
// call or where it might need a saved register.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/base_plan.h"
#include "passes/address/costs.h"

namespace cleave {

// What the planner assumes of the register allocator, whose choices it cannot foresee.
enum class Outlook {
  Expected, // Registers cost what they usually do.
  Hopeful,  // They are free, so any saving is worth having.
  Wary,     // They are scarce, so a base serves only one block, between two calls.
};

struct Proposal {
  // In the order in which they must be carried out. Any of them may be left out.
  std::vector<BasePlan> plans;
  // For each group, the best of the plans that would not pay.
  std::vector<BasePlan> rejected;
};

// With NUMBERS, constants that are not addresses get bases too. FLOW and ADDRESSES are left as they
// were found.
Proposal plan_bases(AddressFlow &flow, AddressGroups &addresses, const AddressCosts &costs,
                    Outlook outlook, bool numbers, Budget &budget);

} // namespace cleave
