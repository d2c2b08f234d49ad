// The planner's quick test of legality, by the directions of the dependences. The verifier has the
// last word.
#pragma once

#include "model/plan/context.h"
#include "model/schedule/storage.h"

namespace cleave {

// The first dependence that the schedule may break; null if there is none.
const Dependence *broken_dependence(const Context &context, const Layout &layout,
                                    const Storage &storage);

} // namespace cleave
