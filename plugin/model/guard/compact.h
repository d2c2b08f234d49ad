// Makes a guard shorter. It may then turn away more, but only sizes that are negative or near 2^31.
//
//   -2^28 <= n <= 2^28       8 * m >= 0                     16 <= n <= 2^28
//   -2^28 <= m <= 2^28       n * m - m <= 2^31       =>      0 <= m <= 2^28
//   n - 16 >= 0              n * m + n <= 2^31               n * m + n <= 2^31
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// GUARD is free of overflow, and so is the result. No test comes later than it did, unless it only
// rules out wrapping and no load waits for it.
std::vector<GuardTerm> compacted(const Nest &nest, std::vector<GuardTerm> guard);

} // namespace cleave
