// The ends of GIMPLE blocks.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Debug statements aside. Null if BLOCK has no other.
inline gimple *last_statement(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

// The two-way branch that ends BLOCK, or null.
inline gcond *test_ending(basic_block block) {
  return safe_dyn_cast<gcond *>(last_statement(block));
}

} // namespace cleave
