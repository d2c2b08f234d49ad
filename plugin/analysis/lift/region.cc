#include "analysis/lift/region.h"

#include "gcc/blocks.h"

namespace cleave {

bool Region::contains(const_basic_block block) const {
  const auto holds = [&](const Sequel &it) {
    return flow_bb_inside_loop_p(it.loop, block) ||
           std::any_of(it.way.begin(), it.way.end(), [&](edge on) { return on->src == block; });
  };
  return block &&
         (flow_bb_inside_loop_p(root, block) || std::any_of(sequels.begin(), sequels.end(), holds));
}

const Ring *Region::ring_at(const_tree name) const {
  const auto found =
      std::find_if(rings.begin(), rings.end(), [&](const Ring &it) { return it.name == name; });
  return found == rings.end() ? nullptr : &*found;
}

const OpaqueLoop *Region::opaque_at(const_basic_block block) const {
  const auto found = std::find_if(opaque.begin(), opaque.end(),
                                  [&](const OpaqueLoop &it) { return it.contains(block); });
  return found == opaque.end() ? nullptr : &*found;
}

std::vector<basic_block> Region::all_blocks() const {
  std::vector<basic_block> all = blocks;
  for (const OpaqueLoop &it : opaque)
    all.insert(all.end(), it.blocks.begin(), it.blocks.end());
  return all;
}

bool Region::joins_opaque(const_basic_block block) const {
  return std::any_of(opaque.begin(), opaque.end(),
                     [&](const OpaqueLoop &it) { return it.join == block; });
}

LoopId Region::last_root() const {
  LoopId last = first_loop;
  for (const LoopId id : IdRange<LoopId>(loops.size()))
    last = loops[id].parent == none ? id : last;
  return last;
}

const BlockInfo *Region::find(const_basic_block block) const {
  const auto found = block ? info.find(block->index) : info.end();
  return found == info.end() ? nullptr : &found->second;
}

tree Region::memory_at_entry() const {
  const gphi *phi = get_virtual_phi(root->header);
  return phi ? PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(root)) : NULL_TREE;
}

LoopId Region::loop_left_by(const_edge exit) const {
  for (const LoopId id : IdRange<LoopId>(loops.size()))
    if (loops[id].exit == exit)
      return id;
  return none;
}

std::vector<edge> Region::edges_into(const_basic_block block) const {
  std::vector<edge> arriving;
  std::set<const OpaqueLoop *> seen;
  for (edge incoming : block->preds)
    if (const OpaqueLoop *from = opaque_at(incoming->src);
        edge_paths.count(incoming) && (!from || seen.insert(from).second))
      arriving.push_back(incoming);
  return arriving;
}

edge Region::sole_edge(const gphi *phi) const {
  basic_block block = gimple_bb(phi);
  if (block == block->loop_father->header || joins_opaque(block))
    return nullptr;
  const std::vector<edge> arriving = edges_into(block);
  return arriving.size() == 1 ? arriving[0] : nullptr;
}

tree Region::on_leaving(tree value) const {
  const auto *phi = rotated && defines(value) ? as_a<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
  return phi ? PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(root)) : value;
}

bool fails(edge exit) {
  constexpr unsigned most_blocks = 6;
  basic_block block = exit->dest;
  for (unsigned i = 0; i < most_blocks; i++, block = single_succ(block)) {
    gimple *last = last_statement(block);
    if (last && is_gimple_call(last) && gimple_call_noreturn_p(last))
      return true;
    if (!single_succ_p(block) || single_succ(block) == EXIT_BLOCK_PTR_FOR_FN(cfun))
      break;
  }
  return false;
}

gcond *counting_test(const class loop *loop) {
  gcond *last = nullptr;
  for (basic_block block = loop->latch; flow_bb_inside_loop_p(loop, block);
       block = get_immediate_dominator(CDI_DOMINATORS, block))
    if (gcond *test = test_ending(block))
      for (edge out : block->succs)
        if (loop_exit_edge_p(loop, out)) {
          if (!fails(out))
            return test;
          last = last ? last : test;
        }
  return last;
}

} // namespace cleave
