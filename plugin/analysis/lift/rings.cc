#include "analysis/lift/rings.h"

#include "analysis/lift/effects.h"
#include "analysis/lift/induction.h"
#include "analysis/operation.h"
#include "gcc/blocks.h"
#include "gcc/integers.h"

namespace cleave {
namespace {

constexpr unsigned longest_address = 6; // Operations between a position and its access.

bool is_fixed_in(const class loop *loop, tree value) {
  return expr_invariant_in_loop_p(const_cast<class loop *>(loop), value);
}

// By how much VALUE exceeds PHI; zero if that is no constant.
Integer advance_from(const gphi *phi, tree value) {
  const std::optional<Displacement> moved = displacement_of(value);
  return moved && moved->origin == gimple_phi_result(phi) ? moved->amount : Integer(0);
}

bool leads_to_access(const class loop *loop, tree name, unsigned depth = 0) {
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, iterator, name) {
    gimple *user = USE_STMT(use);
    if (!is_gimple_assign(user) || gimple_clobber_p(user) ||
        !flow_bb_inside_loop_p(loop, gimple_bb(user)))
      continue;
    if (is_access(user) ? gimple_assign_rhs1(user) != name
                        : depth < longest_address && is_readable(gimple_assign_lhs(user)) &&
                              leads_to_access(loop, gimple_assign_lhs(user), depth + 1))
      return true;
  }
  return false;
}

// Whether VALUE is made of the variables that LOOP carries, with no load on the way.
bool comes_from_counters(const class loop *loop, tree value, unsigned depth = 0) {
  if (is_fixed_in(loop, value))
    return true;
  if (is_a<gphi *>(SSA_NAME_DEF_STMT(value)))
    return true;
  const std::optional<Operation> operation = read_operation(value);
  return operation && depth < longest_address &&
         std::all_of(operation->begin(), operation->end(),
                     [&](tree it) { return comes_from_counters(loop, it, depth + 1); });
}

std::optional<Ring> as_remainder(const class loop *loop, tree name) {
  const std::optional<Operation> operation = read_operation(name);
  const bool is_mask = operation && operation->kind == Operation::Kind::And;
  if (!operation || (!is_mask && operation->kind != Operation::Kind::Remainder))
    return std::nullopt;
  Ring ring;
  ring.name = name;
  ring.unwrapped = operation->first();
  ring.end = operation->second();
  ring.is_mask = is_mask;
  if (is_mask && is_fixed_in(loop, ring.unwrapped))
    std::swap(ring.unwrapped, ring.end);
  if (!is_fixed_in(loop, ring.end) || is_fixed_in(loop, ring.unwrapped) ||
      !comes_from_counters(loop, ring.unwrapped) ||
      (TREE_CODE(ring.end) == INTEGER_CST && integer_of(ring.end) + is_mask < shortest_ring))
    return std::nullopt;
  return ring;
}

// The ring whose position JOIN is, if it chooses the next value of CURSOR.
std::optional<Ring> as_branch(const class loop *loop, const gphi *cursor, const gphi *join) {
  basic_block top = get_immediate_dominator(CDI_DOMINATORS, gimple_bb(join));
  const gcond *test = test_ending(top);
  if (!test || gimple_phi_num_args(join) != 2 || !flow_bb_inside_loop_p(loop, top))
    return std::nullopt;
  const auto advance = [&](unsigned side) {
    return advance_from(cursor, gimple_phi_arg_def(join, side));
  };
  // With a constant size both sides are steps, and the wrap is the long one.
  const unsigned side = advance(0) == 0 || (advance(1) != 0 && abs(advance(1)) < abs(advance(0)));
  Ring ring;
  ring.name = gimple_phi_result(join);
  ring.unwrapped = gimple_phi_arg_def(join, side);
  ring.restart = gimple_phi_arg_def(join, !side);
  ring.is_carried = true;
  ring.step = advance(side);
  tree moving = gimple_cond_lhs(test);
  ring.end = gimple_cond_rhs(test);
  if (is_fixed_in(loop, moving))
    std::swap(moving, ring.end);
  ring.kept = gimple_phi_arg_edge(const_cast<gphi *>(join), side);
  if (ring.kept->src != top && single_pred_p(ring.kept->src))
    ring.kept = single_pred_edge(ring.kept->src);
  const std::optional<Displacement> tested = displacement_of(moving);
  if (ring.step == 0 || ring.kept->src != top || !is_fixed_in(loop, ring.end) || !tested ||
      tested->origin != gimple_phi_result(cursor))
    return std::nullopt;
  return ring;
}

std::optional<Ring> carried_by(const class loop *loop, const gphi *cursor) {
  tree next = PHI_ARG_DEF_FROM_EDGE(cursor, loop_latch_edge(loop));
  if (!is_readable(next) || is_fixed_in(loop, next) ||
      (!leads_to_access(loop, gimple_phi_result(cursor)) && !leads_to_access(loop, next)))
    return std::nullopt;
  if (const auto *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(next)))
    return gimple_bb(join) == loop->header ? std::nullopt : as_branch(loop, cursor, join);
  std::optional<Ring> ring = as_remainder(loop, next);
  if (!ring || advance_from(cursor, ring->unwrapped) == 0)
    return std::nullopt;
  ring->is_carried = true;
  return ring;
}

} // namespace

std::vector<Ring> rings_of(const class loop *loop) {
  std::vector<Ring> rings;
  if (loop->inner)
    return rings;
  for (gphi_iterator it = gsi_start_phis(loop->header); !gsi_end_p(it); gsi_next(&it))
    if (const std::optional<Ring> ring = carried_by(loop, it.phi()))
      rings.push_back(*ring);
  const auto is_known = [&](tree name) {
    return std::any_of(rings.begin(), rings.end(), [&](const Ring &it) { return it.name == name; });
  };
  // Only a statement that runs in every iteration has a value in the first.
  for (basic_block block = loop->latch; flow_bb_inside_loop_p(loop, block);
       block = get_immediate_dominator(CDI_DOMINATORS, block))
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (tree name = gimple_get_lhs(gsi_stmt(it)); name && TREE_CODE(name) == SSA_NAME)
        if (const std::optional<Ring> ring = as_remainder(loop, name);
            ring && !is_known(name) && leads_to_access(loop, name))
          rings.push_back(*ring);
  return rings;
}

} // namespace cleave
