#include "passes/fold/loop_entries.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned longest_bound = 2; // Operations between a value and the exit test.

bool ends_loop_below(tree value, basic_block block, unsigned depth = 0) {
  if (TREE_CODE(value) != SSA_NAME)
    return false;
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, iterator, value) {
    const gimple *user = USE_STMT(use);
    if (is_gimple_assign(user) && !gimple_vuse(user) && depth < longest_bound &&
        ends_loop_below(gimple_assign_lhs(user), block, depth + 1))
      return true;
    if (gimple_code(user) != GIMPLE_COND && gimple_code(user) != GIMPLE_PHI)
      continue;
    // A falling counter has the value as its start.
    class loop *loop = gimple_bb(user)->loop_father;
    const bool counts = gimple_code(user) == GIMPLE_PHI
                            ? gimple_bb(user) == loop->header
                            : bool(loop_exits_from_bb_p(loop, gimple_bb(user)));
    if (counts && !flow_bb_inside_loop_p(loop, block) &&
        dominated_by_p(CDI_DOMINATORS, loop->header, block))
      return true;
  }
  return false;
}

} // namespace

bool may_bound_loop(const gimple *statement) {
  const auto *test = dyn_cast<const gcond *>(statement);
  return test && optimize_bb_for_speed_p(gimple_bb(test)) &&
         (ends_loop_below(gimple_cond_lhs(test), gimple_bb(test)) ||
          ends_loop_below(gimple_cond_rhs(test), gimple_bb(test)));
}

} // namespace cleave::fold_pass
