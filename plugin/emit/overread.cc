#include "gcc/gcc.h"

#include "emit/overread.h"

#include "gcc/blocks.h"
#include "gcc/integers.h"

namespace cleave {
namespace {

// The bytes by which an access moves in each iteration, if that is a constant.
struct Stride {
  Integer bytes, size;
};

std::optional<Stride> stride_of(tree reference, const gimple *stmt, class loop *loop) {
  const long size = int_size_in_bytes(TREE_TYPE(reference));
  // Accesses to a bit-field move as those to its structure do.
  if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(reference, 1)))
    reference = TREE_OPERAND(reference, 0);
  innermost_loop_behavior behavior = {};
  if (size <= 0 || !dr_analyze_innermost(&behavior, reference, loop, stmt) ||
      TREE_CODE(behavior.step) != INTEGER_CST)
    return std::nullopt;
  return Stride{signed_integer_of(behavior.step), size};
}

// The operations that each iteration of LOOP applies to the variable of PHI, one after another.
long chain_length(gphi *phi, const class loop *loop) {
  long length = 0;
  use_operand_p use = nullptr;
  gimple *user = nullptr;
  for (tree name = gimple_phi_result(phi);
       TREE_CODE(name) == SSA_NAME && single_imm_use(name, &use, &user) && is_gimple_assign(user) &&
       flow_bb_inside_loop_p(loop, gimple_bb(user));
       name = gimple_assign_lhs(user))
    length += gimple_assign_rhs_class(user) == GIMPLE_BINARY_RHS;
  return length;
}

// Adds to WIDTHS the statements that GCC may take side by side from the reductions of LOOP.
void add_reduction_widths(class loop *loop, std::vector<Integer> &widths) {
  long reductions = 0;
  for (gphi *phi : value_phis(loop->header)) {
    affine_iv counter;
    if (simple_iv(loop, loop, gimple_phi_result(phi), &counter, true))
      continue;
    // Later passes may merge some, so any number up to theirs is possible.
    widths.emplace_back(++reductions);
    widths.emplace_back(std::max(1L, chain_length(phi, loop)));
  }
}

bool may_be_overread(class loop *loop) {
  std::vector<Stride> loads;
  std::vector<Integer> widths;
  for (basic_block block : blocks_of(loop))
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it)) {
      const gimple *stmt = gsi_stmt(it);
      if (!gimple_assign_single_p(stmt) || block->loop_father != loop)
        continue;
      if (gimple_assign_load_p(stmt)) {
        if (const std::optional<Stride> stride = stride_of(gimple_assign_rhs1(stmt), stmt, loop))
          loads.push_back(*stride);
      } else if (gimple_store_p(stmt)) {
        if (const std::optional<Stride> stride = stride_of(gimple_assign_lhs(stmt), stmt, loop))
          widths.push_back(std::max<Integer>(1, floor_div(abs(stride->bytes), stride->size)));
      }
    }
  add_reduction_widths(loop, widths);

  return std::any_of(loads.begin(), loads.end(), [&](const Stride &load) {
    if (load.bytes < -load.size)
      return vectorizer_overreads_backwards;
    // Where each width divides the load's group, the groups of one vector iteration fill vectors.
    return vectorizer_overreads_forwards && load.bytes > load.size &&
           std::any_of(widths.begin(), widths.end(), [&](const Integer &width) {
             return floor_mod(load.bytes, width * load.size) != 0;
           });
  });
}

} // namespace

void prevent_overreads(unsigned first_new_loop) {
  for (class loop *loop : loops_of(cfun, 0))
    if (static_cast<unsigned>(loop->num) >= first_new_loop && !loop->dont_vectorize &&
        may_be_overread(loop)) {
      loop->dont_vectorize = true;
      loop->force_vectorize = false;
    }
}

} // namespace cleave
