// Pointers that walk through a window whose start comes from a rehearsal, as `in + at + k` does.
//
// The source adds `k` first and then scales, all in the inner loop. The model computes the start
// once, ahead of that loop, and adds the rest as an address mode would.
#pragma once

#include "analysis/lift/conditions.h"
#include "analysis/lift/draft.h"

namespace cleave {

// The statement for POINTER at PLACE, or none if it is not such a pointer. VALUE_OF lifts a name.
StatementId lift_window(tree pointer, const Place &place, const Region &region, Symbols &symbols,
                        Forms &forms, Conditions &conditions, Draft &draft,
                        const std::function<StatementId(tree)> &value_of);

} // namespace cleave
