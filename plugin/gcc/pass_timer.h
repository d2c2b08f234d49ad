// Gives a pass a row of its own in -ftime-report, under "Client items". GCC's table of timers is
// fixed, and has one row for all plugins.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Counts the time of its life towards NAME, which must last as long as the compiler runs.
class PassTimer {
public:
  explicit PassTimer(const char *name) {
    if (g_timer)
      g_timer->push_client_item(name);
  }
  PassTimer(const PassTimer &) = delete;
  PassTimer &operator=(const PassTimer &) = delete;
  ~PassTimer() {
    if (g_timer)
      g_timer->pop_client_item();
  }
};

} // namespace cleave
