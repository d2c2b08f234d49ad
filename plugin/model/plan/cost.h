// The cost model: the cycles that a schedule is expected to take.
//
// An iteration of an innermost loop takes as long as the slowest of: issuing its instructions, its
// loads, its stores, its divisions, its longest recurrence, and bringing its data from the cache
// level that holds them. Walking down a column and spilling registers add to that. So a split pays
// when it frees work for the vectorizer, and loses when a recurrence already hid that work.
#pragma once

#include "model/plan/context.h"

namespace cleave {

// The cycles for one run of SCHEDULE, which STORAGE maps. Marks the loops that are better off as
// vector loops, unless VECTORIZE is false.
double estimate_cycles(const Context &context, Node &schedule, const Storage &storage,
                       bool vectorize);

// The statements that generated code will hold, unrolled copies and remainders included.
unsigned long estimate_size(const Storage &storage);

} // namespace cleave
