// The schedules from which the search sets out, besides the source's.
//
// Fusing, skewing and splitting a range never pay by themselves: they make lanes or a jam legal.
// They also change the dependences, so each comes with a context of its own.
#pragma once

#include "model/plan/search.h"

namespace cleave {

struct Start {
  Sketch sketch;
  Context context;
  NodeId within =
      root_node; // The context holds only while what is around this node stays as it is.
  // It pays only where the data outgrow the last level of cache, whose size GCC does not know.
  bool is_wavefront = false;
};

// SOURCE is the schedule of the source, and CONTEXT its context.
std::vector<Start> other_starts(const Context &context, const Sketch &source);

// Asks the verifier, for an edit whose legality the directions of dependences cannot tell.
bool is_verified(const Nest &nest, const Sketch &sketch);

} // namespace cleave
