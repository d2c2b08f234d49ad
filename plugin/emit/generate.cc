#include "emit/generate.h"

#include "emit/guard_code.h"
#include "emit/loops.h"
#include "emit/markers.h"
#include "emit/resume.h"
#include "gcc/blocks.h"
#include "gcc/uninitialized.h"

namespace cleave {
namespace {

// Debug statements after the nest can no longer count on the names that it defines, and the
// variables that it binds have no known value in the new version.
void reset_debug_bindings(const Region &region, Builder &builder) {
  const auto reset_outside = [&](tree name) {
    gimple *user = nullptr;
    imm_use_iterator iterator;
    FOR_EACH_IMM_USE_STMT (user, iterator, name)
      if (gimple_debug_bind_p(user) && !region.contains(gimple_bb(user))) {
        gimple_debug_bind_reset_value(user);
        update_stmt(user);
      }
  };
  std::set<tree> bound;
  for (basic_block block : region.all_blocks()) {
    for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
      reset_outside(gimple_phi_result(it.phi()));
    for (gimple_stmt_iterator it = gsi_start_bb(block); !gsi_end_p(it); gsi_next(&it)) {
      gimple *stmt = gsi_stmt(it);
      if (tree name = gimple_get_lhs(stmt); name && TREE_CODE(name) == SSA_NAME)
        reset_outside(name);
      if (gimple_debug_bind_p(stmt) && bound.insert(gimple_debug_bind_get_var(stmt)).second)
        builder.append(
            gimple_build_debug_bind(gimple_debug_bind_get_var(stmt), NULL_TREE, nullptr));
    }
  }
}

// GCC cannot follow a variable that is set under a condition through two versions of a loop.
void silence_carried_variables(const Region &region) {
  std::vector<tree> names;
  for (basic_block block : region.all_blocks())
    for (gphi *phi : value_phis(block))
      names.push_back(gimple_phi_result(phi));
  silence_origins(std::move(names));
}

// Gives a second definition to each name from between the outermost loops that is used after them.
// Repairing SSA form then joins the two.
void redefine(const Lifted &lifted, const Steps &steps, Builder &builder) {
  for (tree name : lifted.names_from_between) {
    gassign *copy = gimple_build_assign(NULL_TREE, unshare_expr(steps.output(name)));
    gimple_assign_set_lhs(copy, create_new_def_for(name, copy, nullptr));
    builder.append(copy);
  }
}

// Joins the new version, which ends at BUILDER, to the original at EXIT.
void join_versions(const Region &region, edge exit, const Steps &steps, Builder &builder) {
  edge joined = builder.join(exit->dest);
  for (gphi_iterator it = gsi_start_phis(exit->dest); !gsi_end_p(it); gsi_next(&it)) {
    tree value = PHI_ARG_DEF_FROM_EDGE(it.phi(), exit);
    if (virtual_operand_p(value))
      value = gimple_vop(cfun);
    else if (region.defines(value))
      value = steps.output(value);
    add_phi_arg(it.phi(), unshare_expr(value), joined, UNKNOWN_LOCATION);
  }
}

// The blocks around a guard, as in resume.h.
struct Ends {
  basic_block start, fallback, retry;
};

// JOIN connects the end of the new version.
Emitted emit_between(const Version &version, const Trips &trips, const Ends &ends,
                     const std::function<void(const Steps &, Builder &)> &join) {
  const Region &region = version.lifted.region;
  for (basic_block block : {ends.fallback, ends.retry})
    if (block->count.initialized_p())
      block->count = block->count.apply_scale(0, 1);

  Builder builder(ends.start);
  builder.set_location(region.loops[0].location());
  Inputs inputs(version.lifted, builder);
  if (version.placeholder) {
    gasm *placeholder = make_placeholder(*version.placeholder);
    builder.append(placeholder);
    builder.proceed_if(NE_EXPR, placeholder_result(placeholder), integer_zero_node,
                       profile_probability::always(), ends.fallback);
  }
  emit_guard(version.lifted, version.guard, builder, inputs, ends.fallback, ends.retry);
  reset_debug_bindings(region, builder);
  inputs.settle_in(builder.block());
  inputs.detach(resists_hoisting(version.lifted, version.guard) || loop_depth(region.root) == 1);
  builder.start_block();

  Emitter emitter(version.lifted, version.layout, version.storage, version.facts, builder, inputs);
  Slots slots(emitter);
  Steps steps(emitter, slots);
  Loops loops(emitter, slots, steps, trips, version.options);
  loops.run();
  join(steps, builder);

  const profile_probability kept = ends.fallback->count.probability_in(ends.start->count);
  for (basic_block block : region.all_blocks())
    block->count = block->count.apply_probability(kept);
  return {loops.delegated(), emitter.values.kinds()};
}

} // namespace

bool peel_first_iterations(const Lifted &lifted) {
  class loop *loop = lifted.region.root;
  initialize_original_copy_tables();
  const bool peeled = peel_iterations(loop, lifted.peeled);
  free_original_copy_tables();
  update_ssa(TODO_update_ssa);
  free_numbers_of_iterations_estimates(loop);
  loop->any_upper_bound = loop->any_likely_upper_bound = loop->any_estimate = false;
  scev_reset();
  return peeled;
}

Emitted emit_version(const Version &version) {
  const Region &region = version.lifted.region;
  const Trips trips(region, version.lifted.nest);
  silence_carried_variables(region);
  free_dominance_info(CDI_DOMINATORS);
  if (region.is_prefix) {
    const Resumption resumption(region.root, version.turns);
    return emit_between(version, trips,
                        {resumption.start(), resumption.fallback(), resumption.retry()},
                        [&](const Steps &steps, Builder &builder) {
                          resumption.finish(builder, [&](gphi *phi) {
                            return steps.output(gimple_phi_result(phi));
                          });
                        });
  }
  edge exit = single_pred_edge(split_loop_exit_edge(region.loops[region.last_root()].exit));
  // The guard takes the place of an edge between two new blocks, neither of which has PHIs.
  basic_block start = split_edge(loop_preheader_edge(region.root));
  basic_block fallback = split_edge(single_succ_edge(start));
  remove_edge(single_succ_edge(start));
  return emit_between(version, trips, {start, fallback, fallback},
                      [&](const Steps &steps, Builder &builder) {
                        redefine(version.lifted, steps, builder);
                        join_versions(region, exit, steps, builder);
                      });
}

void finish_versions() {
  calculate_dominance_info(CDI_DOMINATORS);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  free_numbers_of_iterations_estimates(cfun);
  scev_reset();
  release_recorded_exits(cfun);
  record_loop_exits();
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
}

} // namespace cleave
