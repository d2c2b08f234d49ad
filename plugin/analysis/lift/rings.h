// Positions in a ring buffer, which step evenly until they wrap:
//
//   if (++at == size) at = 0;      at = (at + 1) % size;      line[(i - delay) & mask]
//
// Between two wraps they are counters, so a prefix of the loop (prefix.h) has plain subscripts.
#pragma once

#include "gcc/gcc.h"

#include "math/integer.h"

namespace cleave {

struct Ring {
  tree name = NULL_TREE;      // The position.
  tree unwrapped = NULL_TREE; // What it is made from.
  bool is_carried = false;    // It is the next value of the variable that `unwrapped` comes from.
  // For a remainder, the divisor or the mask. For a branch, what `unwrapped` is compared with.
  tree end = NULL_TREE;
  bool is_mask = false;
  edge kept = nullptr;      // For a branch: the edge on which it does not wrap,
  tree restart = NULL_TREE; // and the value that it gets otherwise.
  Integer step;             // From the variable to `unwrapped`.
};

// A ring shorter than this is left to the original: each turn has to pay for the guard.
constexpr unsigned shortest_ring = 64;

// Those of LOOP, unless it has inner loops.
std::vector<Ring> rings_of(const class loop *loop);

} // namespace cleave
