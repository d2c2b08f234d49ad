// Lifts what a nest computes: its stores, the values used after it, and all that they come from.
//
// A PHI becomes an Index if it is a counter, a carried variable if it is otherwise in a loop's
// header or exit, and a choice by predicates where branches join.
#pragma once

#include "analysis/lift/conditions.h"
#include "analysis/lift/draft.h"

namespace cleave {

// Adds the statements of REGION to NEST, which has its loops.
Result<Origins> lift_statements(const Region &region, const Cursors &cursors,
                                Invariants &invariants, Symbols &symbols, Forms &forms,
                                Conditions &conditions, Nest &nest);

} // namespace cleave
