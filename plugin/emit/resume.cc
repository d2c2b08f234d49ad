#include "emit/resume.h"

#include "gcc/blocks.h"

namespace cleave {
namespace {

gphi *add_join(basic_block block, tree result, tree first) {
  gphi *join = create_phi_node(result, block);
  add_phi_arg(join, unshare_expr(first), single_pred_edge(block), UNKNOWN_LOCATION);
  return join;
}

} // namespace

class loop *copy_for_turns(class loop *loop) {
  const profile_probability half = profile_probability::even();
  initialize_original_copy_tables();
  // The original is on the true edge.
  class loop *copy = loop_version(loop, boolean_false_node, nullptr, half, half, half, half, true);
  free_original_copy_tables();
  if (copy) {
    update_ssa(TODO_update_ssa);
    scev_reset();
  }
  return copy;
}

Resumption::Resumption(class loop *loop, class loop *turns) : loop_(loop) {
  if (turns) {
    enter_turns(turns);
    return;
  }
  start_ = split_edge(loop_preheader_edge(loop));
  retry_ = fallback_ = split_edge(single_succ_edge(start_));
  resume_ = split_edge(single_succ_edge(fallback_));
  remove_edge(single_succ_edge(start_));
  for (gphi *phi : value_phis(loop->header))
    joins_.push_back(add_join(resume_, make_ssa_name(TREE_TYPE(gimple_phi_result(phi))),
                              PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop))));
}

void Resumption::enter_turns(class loop *turns) {
  // The original can now be reached only from the guard.
  fallback_ = split_edge(loop_preheader_edge(loop_));
  edge way = single_pred_edge(fallback_);
  const std::vector<gphi *> originals = value_phis(loop_->header);
  const std::vector<gphi *> copies = value_phis(turns->header);
  while (single_succ_p(way->src)) {
    basic_block empty = way->src;
    way = single_pred_edge(empty);
    redirect_edge_succ(way, fallback_);
    delete_basic_block(empty);
  }
  basic_block choice = way->src;
  remove_edge(way);
  gimple_stmt_iterator test = gsi_last_bb(choice);
  gsi_remove(&test, true);
  single_succ_edge(choice)->flags = EDGE_FALLTHRU;
  single_succ_edge(choice)->probability = profile_probability::always();

  start_ = split_edge(split_block_after_labels(turns->header));
  retry_ = split_edge(single_succ_edge(start_));
  resume_ = split_edge(single_succ_edge(retry_));
  remove_edge(single_succ_edge(start_));
  // The body of the copy keeps its names, which the joins now define.
  for (std::size_t i = 0; i < copies.size(); i++) {
    tree name = gimple_phi_result(copies[i]);
    tree at_top = make_ssa_name(TREE_TYPE(name));
    gimple_phi_set_result(copies[i], at_top);
    joins_.push_back(add_join(resume_, name, at_top));
    SET_PHI_ARG_DEF(originals[i], loop_preheader_edge(loop_)->dest_idx, at_top);
  }
  free_numbers_of_iterations_estimates(turns);
  turns->any_likely_upper_bound = turns->any_estimate = false;
}

void Resumption::finish(Builder &builder, const std::function<tree(gphi *)> &next) const {
  const std::vector<gphi *> phis = value_phis(loop_->header);
  edge joined = builder.join(resume_);
  for (std::size_t i = 0; i < phis.size(); i++) {
    add_phi_arg(joins_[i], unshare_expr(next(phis[i])), joined, UNKNOWN_LOCATION);
    if (retry_ == fallback_)
      SET_PHI_ARG_DEF(phis[i], loop_preheader_edge(loop_)->dest_idx, gimple_phi_result(joins_[i]));
  }
}

} // namespace cleave
