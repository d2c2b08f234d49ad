// Lifts a loop nest from GIMPLE to the model. It reads the IR and never changes it.
//
//   1. screen      refuses what must keep its order, and what is past a limit;
//   2. walk        orders the blocks and finds the path to each;
//   3. bounds      lifts the loops' ranges, and assumes the branches that the walk left out;
//   4. statements  lifts the computation, with each address as a polynomial where it is one.
#pragma once

#include "analysis/lift/lifted.h"

namespace cleave {

struct LiftOptions {
  bool remove_checks = false; // Assume that exits to a call that does not return are not taken.
  bool reorder = false; // The order may change. If not, only a nest with checks is of interest.
};

// Fills in LIFTED, which knows its outermost loop.
MaybeRefusal lift(Lifted &lifted, const LiftOptions &options);

} // namespace cleave
