#include "gcc/gcc.h"

#include "emit/overread.h"

#include "gcc/integers.h"

namespace cleave {
namespace {

// Whether STMT is a load that moves down by more than its size in each iteration of LOOP.
bool skips_backwards(const gimple *stmt, class loop *loop) {
  if (!gimple_assign_load_p(stmt))
    return false;
  tree reference = gimple_assign_rhs1(stmt);
  const long size = int_size_in_bytes(TREE_TYPE(reference));
  // Accesses to a bit-field move as those to its structure do.
  if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(reference, 1)))
    reference = TREE_OPERAND(reference, 0);
  innermost_loop_behavior behavior = {};
  return dr_analyze_innermost(&behavior, reference, loop, stmt) &&
         TREE_CODE(behavior.step) == INTEGER_CST && signed_integer_of(behavior.step) < -size;
}

} // namespace

void prevent_overreads(unsigned first_new_loop) {
  if (!vectorizer_overreads_backwards)
    return;
  basic_block block = nullptr;
  FOR_EACH_BB_FN (block, cfun) {
    class loop *loop = block->loop_father;
    if (static_cast<unsigned>(loop->num) < first_new_loop)
      continue;
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (skips_backwards(gsi_stmt(it), loop)) {
        loop->dont_vectorize = true;
        loop->force_vectorize = false;
      }
  }
}

} // namespace cleave
