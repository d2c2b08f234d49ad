// Lifts the bounds of each loop, and turns the branches and checks that the walk left out into
// assumptions.
//
// The last iteration comes from the exit test, read as a row that falls with the counter. GCC's own
// iteration count is not used because it gives up on a bound that is loaded inside the loop, which
// is the rule in checked C++, and its conditions would have to be lifted all the same.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

struct Assumed {
  std::vector<edge> branches; // By GuardTerm::subject.
  std::vector<Event> checks;  // Those that cannot fail behind the guard.
  std::optional<Variable> prefix_count;
};

// Adds the loops of REGION to NEST. Refuses a check that depends on data unless KEEP_DATA_CHECKS.
Result<Assumed> lift_bounds(Region &region, bool keep_data_checks, Invariants &invariants,
                            Symbols &symbols, Forms &forms, Conditions &conditions, Nest &nest,
                            Assumptions &assumptions);

} // namespace cleave
