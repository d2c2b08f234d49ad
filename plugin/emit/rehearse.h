// The loop in which a guard runs a rehearsal: see analysis/lift/rehearsal.h.
#pragma once

#include "analysis/lift/lifted.h"
#include "emit/builder.h"

namespace cleave {

// Returns the count and the extremes, by their symbols.
std::map<Variable, tree> rehearse(const Lifted &lifted, Builder &builder);

} // namespace cleave
