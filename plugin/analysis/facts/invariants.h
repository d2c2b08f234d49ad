// Guesses at what stays true of a loop's cursors. Nothing here is trusted: see induction.h.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/names.h"

namespace cleave::facts {

// The sum of TERMS, CONSTANT and PER_TRIP * TRIP_FACTOR * trips is at least zero at a loop header,
// where trips counts the completed iterations. Each value is read in its own type.
struct Invariant {
  // Values and their coefficients. A value is a PHI of the header, or is defined before the loop.
  std::vector<std::pair<tree, Integer>> terms;
  Integer constant;
  Integer per_trip;
  tree trip_factor = NULL_TREE; // Defined before the loop. Null stands for 1.
  // Whether it has the form of a change since the loop was entered, and so starts out true.
  bool holds_on_entry = false;
};

// Candidates for the loop at HEADER. They may contradict each other.
std::vector<Invariant> guess_invariants(basic_block header, Names &names);

} // namespace cleave::facts
