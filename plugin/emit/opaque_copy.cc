#include "emit/opaque_copy.h"

#include "emit/inputs.h"
#include "gcc/blocks.h"

namespace cleave {
namespace {

class Copier {
public:
  Copier(const OpaqueLoop &source, std::vector<tree> names, std::vector<tree> values)
      : source_(source), names_(std::move(names)), values_(std::move(values)) {}

  // Makes the copy follow FROM, which has no successor yet. Its ways out are still missing.
  void run(basic_block from) {
    loops_[loop_outer(source_.loop)] = from->loop_father;
    add_blocks(from);
    add_loop_ends(source_.loop);
    for (gimple *stmt : source_.statements())
      add_statement(stmt);
    connect(from, loop_preheader_edge(source_.loop));
    for (basic_block block : source_.blocks)
      for (edge out : block->succs)
        if (out->dest != source_.join)
          connect(blocks_.at(block), out);
  }

  // Makes an edge from the copy of the source of LIKE to TO.
  edge leave(edge like, basic_block to) const { return add_edge(blocks_.at(like->src), to, like); }

  tree copy_of(tree value) const {
    const auto found = std::find(names_.begin(), names_.end(), value);
    return found == names_.end() ? unshare_expr(value) : values_[found - names_.begin()];
  }

private:
  void rename(tree name, tree copy) {
    names_.push_back(name);
    values_.push_back(copy);
  }

  class loop *copy_of(class loop *loop) {
    if (!loops_.count(loop))
      loops_[loop] = duplicate_loop(loop, copy_of(loop_outer(loop)));
    return loops_.at(loop);
  }

  void add_blocks(basic_block from) {
    const profile_count entries = loop_preheader_edge(source_.loop)->count();
    basic_block last = from;
    initialize_original_copy_tables();
    for (basic_block block : source_.blocks) {
      last = blocks_[block] = create_empty_bb(last);
      last->count =
          entries.nonzero_p() ? block->count.apply_scale(from->count, entries) : from->count;
      add_bb_to_loop(last, copy_of(block->loop_father));
      for (gphi *phi : value_phis(block)) {
        tree name = gimple_phi_result(phi);
        rename(name, gimple_phi_result(create_phi_node(make_ssa_name(TREE_TYPE(name)), last)));
      }
    }
    free_original_copy_tables();
  }

  void add_loop_ends(class loop *loop) {
    loops_.at(loop)->header = blocks_.at(loop->header);
    loops_.at(loop)->latch = blocks_.at(loop->latch);
    for (class loop *inner = loop->inner; inner; inner = inner->next)
      add_loop_ends(inner);
  }

  void add_statement(gimple *stmt) {
    gimple *copy = copy_with(stmt, names_, values_);
    Builder there(blocks_.at(gimple_bb(stmt)));
    there.set_location(gimple_location(stmt));
    there.append(copy);
    if (tree name = gimple_get_lhs(stmt); name && TREE_CODE(name) == SSA_NAME)
      rename(name, gimple_get_lhs(copy));
  }

  static edge add_edge(basic_block from, basic_block to, edge like) {
    edge made =
        make_edge(from, to, like->flags & (EDGE_FALLTHRU | EDGE_TRUE_VALUE | EDGE_FALSE_VALUE));
    made->probability = like->probability;
    return made;
  }

  void connect(basic_block from, edge like) {
    edge made = add_edge(from, blocks_.at(like->dest), like);
    for (gphi *phi : value_phis(like->dest))
      add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(copy_of(gimple_phi_result(phi)))),
                  copy_of(PHI_ARG_DEF_FROM_EDGE(phi, like)), made, UNKNOWN_LOCATION);
  }

  const OpaqueLoop &source_;
  std::vector<tree> names_, values_;
  std::map<basic_block, basic_block> blocks_;
  std::map<class loop *, class loop *> loops_;
};

} // namespace

tree OpaqueCopies::variable_for(const gphi *phi) {
  tree &variable = variables_[phi];
  if (!variable) {
    variable = create_tmp_reg(TREE_TYPE(gimple_phi_result(phi)), "cleave");
    silence_warnings(variable);
  }
  return variable;
}

tree OpaqueCopies::result(const gphi *phi) {
  return builder_.copy(TREE_TYPE(gimple_phi_result(phi)), variable_for(phi));
}

void OpaqueCopies::append(const OpaqueLoop &loop, std::vector<tree> names,
                          std::vector<tree> values) {
  basic_block from = builder_.block();
  basic_block after = builder_.new_block();
  Copier copier(loop, std::move(names), std::move(values));
  copier.run(from);
  for (edge exit : loop.join->preds) {
    if (!loop.contains(exit->src))
      continue;
    Builder out(builder_.new_block());
    out.block()->count = copier.leave(exit, out.block())->count();
    for (gphi *phi : value_phis(loop.join))
      out.append(
          gimple_build_assign(variable_for(phi), copier.copy_of(PHI_ARG_DEF_FROM_EDGE(phi, exit))));
    out.join(after);
  }
  builder_.go_on_in(after);
}

} // namespace cleave
