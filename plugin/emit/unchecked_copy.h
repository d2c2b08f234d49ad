// A version of a loop that keeps the checks which depend on its data, and loses the others.
//
//   for (i = 0; i < n; i++) {          if (n <= keys.size() && n <= out.size())
//     check(i < keys.size());            for (i = 0; i < n; i++) {
//     k = hash(keys[i], seed++);           k = hash(keys[i], seed++);
//     check(k < table.size());     =>      check(k < table.size());
//     check(i < out.size());               out[i] = table[k];
//     out[i] = table[k];                 }
//   }                                  else the original loop
//
// A check that stays fixes the order of all stores, so this is a copy of the loop's own blocks.
#pragma once

#include "analysis/lift/lifted.h"

namespace cleave {

// Makes the copy, and returns the test that is to choose it; null if the loop cannot be copied. SSA
// form and dominators must be up to date, and stay so.
gcond *copy_without_checks(const Lifted &lifted);

// Sends control from CHOICE, which copy_without_checks returned, through GUARD to the copy.
void guard_copy(const Lifted &lifted, const std::vector<GuardTerm> &guard, gcond *choice);

} // namespace cleave
