// How much stack a new version of a nest may take.
//
// The most is `max-stack-bytes`, and far less by default where there is no operating system to
// catch an overrun. A build that states a limit for frames, as a kernel or firmware does, would get
// a new warning, so its limit counts too. The nests of a function never run at once, and GCC gives
// their buffers the same space.
#pragma once

#include "emit/generate.h"

namespace cleave {

struct StackRoom {
  unsigned long buffer_bytes = 0;
  unsigned long frame_bytes = 0; // For buffers and spilled registers together.
  const char *limit = "";        // The argument or option that sets them.
  Frame frame = Frame::Usual;
};

StackRoom stack_room(function *fn);

} // namespace cleave
