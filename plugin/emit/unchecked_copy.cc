#include "emit/unchecked_copy.h"

#include "analysis/lift/effects.h"
#include "emit/guard_code.h"

namespace cleave {
namespace {

// The statement at the same place as STMT in the copy of its block.
gimple *copy_of(gimple *stmt) {
  auto original = gsi_start_nondebug_after_labels_bb(gimple_bb(stmt));
  auto copy = gsi_start_nondebug_after_labels_bb(get_bb_copy(gimple_bb(stmt)));
  for (; gsi_stmt(original) != stmt; gsi_next_nondebug(&original))
    gsi_next_nondebug(&copy);
  return gsi_stmt(copy);
}

void remove_sanitizer_check(gcall *call) {
  gimple_stmt_iterator at = gsi_for_stmt(call);
  tree result = gimple_call_lhs(call);
  if (!result) {
    unlink_stmt_vdef(call);
    gsi_remove(&at, true);
    release_defs(call);
    return;
  }
  const tree_code code = checked_code(call);
  gsi_replace(&at,
              gimple_build_assign(result, code, gimple_call_arg(call, 0), gimple_call_arg(call, 1)),
              false);
}

void remove_check(const Event &check, gimple *copy) {
  if (check.call)
    return remove_sanitizer_check(as_a<gcall *>(copy));
  auto *test = as_a<gcond *>(copy);
  if (check.taken->flags & EDGE_TRUE_VALUE)
    gimple_cond_make_true(test);
  else
    gimple_cond_make_false(test);
  update_stmt(test);
}

} // namespace

gcond *copy_without_checks(const Lifted &lifted) {
  const profile_probability copied = profile_probability::likely();
  basic_block choice = nullptr;
  initialize_original_copy_tables();
  // The original is on the true edge.
  const bool made = loop_version(lifted.region.root, boolean_false_node, &choice, copied.invert(),
                                 copied, copied.invert(), copied, true);
  std::vector<gimple *> copies;
  for (const Event &check : lifted.removed_checks)
    copies.push_back(made ? copy_of(check.statement()) : nullptr);
  free_original_copy_tables();
  if (!made)
    return nullptr;
  update_ssa(TODO_update_ssa);
  for (std::size_t i = 0; i < copies.size(); i++)
    remove_check(lifted.removed_checks[i], copies[i]);
  scev_reset();
  return test_ending(choice);
}

void guard_copy(const Lifted &lifted, const std::vector<GuardTerm> &guard, gcond *choice) {
  free_dominance_info(CDI_DOMINATORS);
  edge to_original = nullptr;
  edge to_copy = nullptr;
  extract_true_false_edges_from_block(gimple_bb(choice), &to_original, &to_copy);
  // The guard takes the place of an edge between two new blocks, neither of which has PHIs.
  basic_block fallback = split_edge(to_original);
  basic_block start = split_edge(to_copy);
  basic_block passed = split_edge(single_succ_edge(start));
  remove_edge(single_succ_edge(start));

  Builder builder(start);
  builder.set_location(lifted.region.loops[first_loop].location());
  Inputs inputs(lifted, builder);
  emit_guard(lifted, guard, builder, inputs, fallback);
  builder.join(passed);
}

} // namespace cleave
