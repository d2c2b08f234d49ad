// The one code generator: fresh loops from a verified schedule, behind a guard, with the original
// nest as the fallback.
//
//   preheader -> guard -> new loops ------+
//                  |                      v
//                  +----> original -> exit PHIs
#pragma once

#include "analysis/lift/lifted.h"
#include "model/schedule/loop_facts.h"
#include "model/schedule/storage.h"

namespace cleave {

// Where buffers go.
enum class Frame {
  Fixed, // In the function's frame, whose size must not vary.
  Usual, // There, unless they are only for some sizes: those take stack while they are used.
  Lean,  // All take stack only while they are used.
};

struct LoopOptions {
  bool is_planned = false;      // The order is not the source's, and GCC is to leave it alone.
  bool force_vectorize = false; // GCC would not vectorize a Delegated loop by itself.
  Frame frame = Frame::Fixed;
};

struct Version {
  const Lifted &lifted;
  const std::vector<GuardTerm> &guard;
  const Layout &layout;
  const Storage &storage;
  const LoopFacts &facts;
  LoopOptions options;
  std::optional<unsigned> placeholder; // The number of one that its guard is to start with.
  class loop *turns = nullptr;         // For a loop with rings, its copy: see resume.h.
};

struct Emitted {
  // For each loop that is left to GCC's vectorizer, its loop in the source and its tag.
  std::vector<std::pair<LoopId, unsigned>> delegated;
  std::set<std::string_view> vector_kinds; // By their ids in the table of remarks.
};

// Copies the iterations that LIFTED's model leaves out to before its loop, and leaves the function
// fit for analysis. False if nothing could be copied.
bool peel_first_iterations(const Lifted &lifted);

// Adds VERSION to the function. Until finish_versions, only further versions may be added.
Emitted emit_version(const Version &version);

// Repairs dominators, SSA form and the loop tree once, however many versions were added.
void finish_versions();

} // namespace cleave
