// What the target makes of one statement.
#pragma once

namespace cleave {

struct Work {
  // Values of `reduction` for what may stand between the operations of any reduction.
  static constexpr unsigned choice = ~0U, copy = choice - 1;

  double latency = 0;        // Cycles until the result is ready.
  double slots = 0;          // Instructions issued.
  double lane_factor = 1;    // As many times those for each vector, where the target emulates it;
  double gcc_factor = 1;     // and the same where GCC's vectorizer makes the code.
  double busy = 0;           // Cycles in a unit that is not pipelined.
  double frequency = 1;      // Share of its loop's iterations in which it runs.
  unsigned bytes = 4;        // Of the value.
  unsigned widest = 4;       // Bytes of the widest of the value and its operands.
  unsigned reduction = 0;    // Nonzero, and equal, for operations that may be regrouped together.
  bool is_truth = false;     // The value is a condition, which a vector holds as a mask.
  bool is_floating = false;  // The value is held in a floating-point register.
  bool is_float_sum = false; // An addition or subtraction that may not be regrouped.
  bool contractible = false; // A product that GCC may fuse with an addition.

  bool in_lanes = false; // Cleave can emit its vector form.
  bool may_trap = false; // It must not run for a lane whose predicate is false.

  bool vectorizable = true; // GCC's vectorizer has a vector form for it,
  bool maskable = true;     // even under a predicate.
  // A test that may trap, and so is not maskable. As the branch that it is in the original, GCC
  // would evaluate it for every lane.
  bool was_branch = false;
  // Only in the nest that stands for stock GCC: its vectorizer adds lane after lane to this sum.
  bool adds_lanes_in_turn = false;
};

} // namespace cleave
