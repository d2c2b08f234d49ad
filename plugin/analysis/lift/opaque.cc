#include "analysis/lift/opaque.h"

#include "analysis/lift/invariants.h"

namespace cleave {
namespace {

// A store or a load that may fault must not be moved ahead of a loop that may never end.
bool ends(class loop *loop) {
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (!ends(inner))
      return false;
  return finite_loop_p(loop);
}

// The blocks that follow EXIT without a branch, up to the first that can be reached otherwise.
std::vector<basic_block> way_from(edge exit, const class loop *loop) {
  const class loop *outer = loop_outer(loop);
  std::vector<basic_block> way;
  for (basic_block block = exit->dest; block->loop_father == outer; block = single_succ(block)) {
    way.push_back(block);
    if (!single_succ_p(block) || block == outer->latch ||
        !dominated_by_p(CDI_DOMINATORS, block, loop->header))
      break;
  }
  return way;
}

} // namespace

std::vector<gimple *> OpaqueLoop::statements() const {
  std::vector<gimple *> all;
  for (basic_block block : blocks)
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (gimple *stmt = gsi_stmt(it); (is_gimple_assign(stmt) && !gimple_clobber_p(stmt)) ||
                                       is_gimple_call(stmt) || is_a<gcond *>(stmt))
        all.push_back(stmt);
  return all;
}

std::vector<tree> OpaqueLoop::inputs() const {
  std::vector<tree> names;
  const auto add = [&](tree value) {
    if (TREE_CODE(value) == SSA_NAME && !virtual_operand_p(value) &&
        !contains(gimple_bb(SSA_NAME_DEF_STMT(value))) &&
        !std::count(names.begin(), names.end(), value))
      names.push_back(value);
  };
  const auto add_arguments = [&](edge taken) {
    for (gphi_iterator it = gsi_start_phis(taken->dest); !gsi_end_p(it); gsi_next(&it))
      add(PHI_ARG_DEF_FROM_EDGE(it.phi(), taken));
  };
  add_arguments(loop_preheader_edge(loop));
  for (basic_block block : blocks)
    for (edge out : block->succs)
      add_arguments(out);
  for (gimple *stmt : statements())
    for (tree name : names_used_by(stmt))
      add(name);
  return names;
}

std::optional<OpaqueLoop> as_opaque(class loop *loop) {
  std::vector<std::vector<basic_block>> ways;
  for (edge exit : get_loop_exit_edges(loop))
    ways.push_back(way_from(exit, loop));
  if (ways.empty())
    return std::nullopt;
  const auto join = std::find_if(ways[0].begin(), ways[0].end(), [&](basic_block block) {
    return std::all_of(ways.begin(), ways.end(),
                       [&](const auto &way) { return std::count(way.begin(), way.end(), block); });
  });
  if (join == ways[0].end() || !ends(loop))
    return std::nullopt;

  const std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body_in_dom_order(loop),
                                                             free);
  OpaqueLoop made{loop, {body.get(), body.get() + loop->num_nodes}, *join};
  for (const std::vector<basic_block> &way : ways)
    for (auto block = way.begin(); *block != made.join && !made.contains(*block); ++block)
      made.blocks.push_back(*block);
  return made;
}

} // namespace cleave
