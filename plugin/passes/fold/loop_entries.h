// Tests that are dead but have to stay, because GCC counts a loop's iterations with their help.
//
// Without the `m > 0` ahead of `do ... while (++i < m)`, GCC cannot tell that the loop runs `m`
// times, and so neither interchanges it nor unrolls and jams the loop around it.
#pragma once

#include "gcc/gcc.h"

namespace cleave::fold_pass {

// Whether STATEMENT is a branch on a value that also ends a loop below it. Needs dominators.
bool may_bound_loop(const gimple *statement);

} // namespace cleave::fold_pass
