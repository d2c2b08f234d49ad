// Lifts what a nest computes: its stores, the values used after it, and all that they come from.
//
// A PHI becomes an Index if it is a counter, a carried variable if it is otherwise in a loop's
// header or exit, and a choice by predicates where branches join.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

MaybeRefusal lift_statements(Lifted &lifted, Invariants &invariants, Forms &forms,
                             Conditions &conditions);

} // namespace cleave
