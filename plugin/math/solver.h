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

// Gives each question of a series the same budget. Once one has run out, the rest get none, so that
// the work ends quickly; its owner must then discard the answers.
class SolverLimit {
public:
  explicit SolverLimit(unsigned long steps) : steps_(steps) {}

  // What QUESTION returns when it is given a Budget.
  template <class Question> auto ask(const Question &question) {
    Budget budget(reached_ ? 0 : steps_);
    auto answer = question(budget);
    reached_ = budget.exhausted();
    return answer;
  }
  bool reached() const { return reached_; }

private:
  unsigned long steps_;
  bool reached_ = false;
};

Feasibility solve(const System &system, Budget &budget);

// Whether NONNEGATIVE >= 0 is proved for every solution of SYSTEM, which may have none.
bool implies(const System &system, const Affine &nonnegative, Budget &budget);

} // namespace cleave
