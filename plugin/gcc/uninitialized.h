// GCC tells that a variable is set wherever it is used by matching the tests around the two. A
// change to those tests must not bring a false warning, which would break a build with -Werror.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Silences the variables whose undefined values may reach the names in WORK through PHIs.
void silence_origins(std::vector<tree> work);

} // namespace cleave
