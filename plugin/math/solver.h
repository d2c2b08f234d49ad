// Decides whether a system of affine constraints has a solution in integers.

#pragma once

#include <cstdint>

#include "math/system.h"

namespace cleave {

// Empty and NonEmpty are exact. Unknown means that the budget ran out: take it for the unsafe one.
enum class Feasibility : std::uint8_t { Empty, NonEmpty, Unknown };

// A limit on work, counted in steps so that no decision depends on the speed of the host. A step
// is about one derived constraint; an everyday question takes a few dozen.
class Budget {
public:
  explicit Budget(unsigned long steps) : remaining_(steps) {}

  // Takes STEPS from the budget. If it has fewer, empties it and returns false.
  bool spend(unsigned long steps = 1) {
    const bool enough = steps <= remaining_;
    remaining_ = enough ? remaining_ - steps : 0;
    return enough;
  }
  bool exhausted() const { return remaining_ == 0; }
  unsigned long remaining() const { return remaining_; }

private:
  unsigned long remaining_;
};

Feasibility solve(const System &system, Budget &budget);

// Whether NONNEGATIVE >= 0 is proved for every solution of SYSTEM, which may have none.
bool implies(const System &system, const Affine &nonnegative, Budget &budget);

} // namespace cleave
