// Remarks: what cleave did or did not do, as shown by -fopt-info and in the pass dumps.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Reports a change. TEXT is printed after "cleave: " and needs no newline.
void remark_optimized(const dump_user_location_t &location, const std::string &text);

// Reports why code was left alone, in the same form.
void remark_missed(const dump_user_location_t &location, const std::string &text);

// EXPRESSION as GCC's dumps print it.
std::string tree_text(tree expression);

} // namespace cleave
