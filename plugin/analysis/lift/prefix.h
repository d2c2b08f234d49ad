// Counts a prefix of a loop that cannot be counted as a whole.
//
// A stop is an exit of the root, or a wrap of one of its rings. The model holds the iterations
// before the first that reaches a stop. The original then takes over, so it alone ever leaves the
// loop or wraps. After a wrap the guard is tried again.
//
// For a single loop the count is the least of the stops' limits. So it is for a nest whose scratch
// arrays are expanded, but rounded down to whole groups. For any other nest, the guard finds it by
// a rehearsal (rehearsal.h).
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

struct Prefix {
  Variable count = 0;
  Needs needs;                     // For the count to be right.
  std::vector<Polynomial> demands; // These must be nonnegative too, in each iteration.
};

// Empty if a stop of REGION cannot be foreseen.
std::optional<Prefix> count_prefix(const Region &region, Invariants &invariants, Symbols &symbols,
                                   Forms &forms, Conditions &conditions);

} // namespace cleave
