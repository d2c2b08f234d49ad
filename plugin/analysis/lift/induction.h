// How the values that a loop hands on change from one iteration to the next.
#pragma once

#include "gcc/gcc.h"

#include "math/integer.h"

namespace cleave {

// A value is `origin` plus `amount`, modulo 2^precision.
struct Displacement {
  tree origin;
  Integer amount;
};
// Looks through all the constants that are added on the way to VALUE. Empty unless it is a name.
std::optional<Displacement> displacement_of(tree value);

// What PHI, in a loop's header, gains in each iteration, as an expression; null if that varies.
tree step_of(gphi *phi);

// Whether PHI is a pointer that keeps one value from the second iteration on, as `in` does in a
// cascade of filters after `in = out`.
bool settles(const gphi *phi);

// How many iterations PHI lags behind a counter of its loop, as `last` does after `last = i`.
std::optional<unsigned> trailing_distance(gphi *phi);

} // namespace cleave
