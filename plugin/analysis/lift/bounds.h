// Lifts the bounds of each loop, and turns the branches and checks that the walk left out into
// assumptions.
//
// The last iteration comes from the exit test, read as a row that falls with the counter. GCC's own
// iteration count is not used because it gives up on a bound that is loaded inside the loop, which
// is the rule in checked C++, and its conditions would have to be lifted all the same.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

MaybeRefusal lift_bounds(Lifted &lifted, Forms &forms, Conditions &conditions);

} // namespace cleave
