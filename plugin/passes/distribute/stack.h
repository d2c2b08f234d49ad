// How much stack the buffers of a new loop may take.
//
// The most is `max-stack-bytes`. A build that states a limit for frames, as a kernel or firmware
// does, has little stack and would get a new warning, so its limit counts too. The nests of a
// function never run at once, and GCC gives their buffers the same space.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

struct StackRoom {
  unsigned long bytes = 0;
  const char *limit = ""; // The argument or option that sets it.
};

StackRoom stack_room(function *fn);

} // namespace cleave
