// The one code generator: fresh loops from a verified schedule, behind a guard, with the original
// nest as the fallback.
//
//   preheader -> guard -> new loops ------+
//                  |                      v
//                  +----> original -> exit PHIs
#pragma once

#include "analysis/lift/lifted.h"
#include "model/schedule/liberties.h"

namespace cleave {

struct Version {
  const Lifted &lifted;
  const std::vector<GuardTerm> &guard;
  const Node &schedule;
  const Storage &storage;
  const Liberties &liberties;
  bool force_vectorize; // Mark vector loops, since GCC would not vectorize them by itself.
};

// Copies the iterations that LIFTED's model leaves out to before its loop, and leaves the function
// fit for analysis. False if nothing could be copied.
bool peel_first_iterations(const Lifted &lifted);

// Adds VERSION to the function. Until finish_versions, only further versions may be added.
void emit_version(const Version &version);

// Repairs dominators, SSA form and the loop tree once, however many versions were added.
void finish_versions();

} // namespace cleave
