// How the original loop takes over from a version of its prefix (analysis/lift/prefix.h).
//
//   guard -> new loops                        +-> guard -> new loops -> one iteration -+-> exit
//     |          |              with rings:   |     |                                  |
//     +----------+-> original                 |     +-> original -> exit               |
//                                             +----------------------------------------+
#pragma once

#include "emit/builder.h"

namespace cleave {

// Makes a copy of LOOP that runs in its place, and leaves the function fit for analysis. LOOP stays
// reachable only in form. Null if it cannot be copied.
class loop *copy_for_turns(class loop *loop);

class Resumption {
public:
  // For a guard ahead of LOOP; or, unless TURNS is null, at the top of that copy of it.
  Resumption(class loop *loop, class loop *turns);

  basic_block start() const { return start_; } // Has no successor yet.
  basic_block fallback() const { return fallback_; }
  // Where the guard goes if the prefix is only too short.
  basic_block retry() const { return retry_; }

  // Ends the new version at BUILDER. NEXT gives what a PHI of the loop is after the prefix.
  void finish(Builder &builder, const std::function<tree(gphi *)> &next) const;

private:
  void enter_turns(class loop *turns);

  class loop *loop_;
  basic_block start_ = nullptr, fallback_ = nullptr, retry_ = nullptr, resume_ = nullptr;
  std::vector<gphi *> joins_; // In `resume_`, one for each of the loop's.
};

} // namespace cleave
