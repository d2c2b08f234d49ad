// The part of a loop that the guard can run ahead of it: the cheap recurrence that decides when the
// loop ends, and where each iteration's inner loops begin.
//
//   while (at < have && made < room) {
//     for (k = 0; k < taps; k++) sum += bank[phase * taps + k] * in[at + k];
//     ...
//     at += whole, phase += part;
//     if (phase >= up) phase -= up, at++;
//   }
//
// Running the tests and the last two lines alone counts the iterations, and finds the extremes of
// `at` and `phase`, which bound the loads for the tests of overlap.
#pragma once

#include "analysis/lift/invariants.h"

namespace cleave {

// The statements and PHIs of the root's own blocks that its stops and VALUES come from. Empty if
// the guard cannot repeat one of them, or they are too many.
std::optional<std::set<gimple *>> slice_for(const Region &region, Invariants &invariants,
                                            const std::vector<tree> &values);

} // namespace cleave
