// Lifts a loop nest from GIMPLE to the model. It reads the IR and never changes it.
//
//   1. screen      refuses what must keep its order, and what is past a limit;
//   2. walk        orders the blocks and finds the path to each;
//   3. bounds      lifts the loops' ranges, and assumes the branches that the walk left out;
//   4. statements  lifts the computation, with each address as a polynomial where it is one;
//   5. conflicts   tells which accesses may touch the same bytes.
//
// Each phase takes the results of those before it as constants, and returns its own. The third and
// the fourth add to the nest and its assumptions, and ask a chain of readers, of which each asks
// only those before it: Invariants, Symbols, Forms and Conditions.
#pragma once

#include "analysis/lift/lifted.h"

namespace cleave {

struct LiftOptions {
  bool remove_checks = false; // Assume that exits to a call that does not return are not taken.
  bool reorder = false; // The order may change. If not, only a nest with checks is of interest.
  bool may_copy = true; // The original's blocks may be copied, as to peel its first iterations.
  // Leave out of the model the checks that depend on data. It then serves only to make a guard.
  bool keep_data_checks = false;
  bool prefix = false; // Lift only a prefix of the outermost loop: see prefix.h.
  unsigned group = 0;  // If not 0, make that a multiple of this, and expand its scratch arrays.
};

// Fills in LIFTED, which knows its outermost loop and its opaque ones.
MaybeRefusal lift(Lifted &lifted, const LiftOptions &options);

// A Select of TYPE that is in no loop and has no operands yet, and whose source is added to LIFTED.
Statement new_select(Lifted &lifted, TypeId type);

// Adds to the objects of LIFTED a buffer of BYTES, with elements of TYPE.
void add_buffer(Lifted &lifted, TypeId type, unsigned long bytes);

} // namespace cleave
