#include "emit/rehearse.h"

#include "analysis/lift/invariants.h"
#include "emit/guard_loops.h"
#include "emit/inputs.h"

namespace cleave {
namespace {

// One iteration of the slice, in the order of the source, with selects for its branches.
class Iteration {
public:
  Iteration(const Lifted &lifted, Builder &builder)
      : region_(lifted.region), slice_(lifted.rehearsal.slice), builder_(builder) {}

  void define(tree name, tree value) { values_[name] = value; }
  tree value(tree operand) const {
    return region_.defines(operand) ? values_.at(operand) : unshare_expr(operand);
  }

  // Jumps to AFTER at a stop.
  void run(basic_block after) {
    for (basic_block block : region_.blocks) {
      if (block != region_.root->header)
        for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
          if (slice_.count(it.phi()))
            define(gimple_phi_result(it.phi()), join(it.phi()));
      for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
        if (gimple *stmt = gsi_stmt(it); is_gimple_assign(stmt) && slice_.count(stmt))
          define(gimple_assign_lhs(stmt),
                 repeat(builder_, stmt, [&](tree name) { return value(name); }));
      for (edge kept : region_.stops)
        if (kept->src == block)
          builder_.proceed_if(EQ_EXPR, both(is_on(region_.find(block)->path), test(kept, false)),
                              boolean_false_node, profile_probability::very_likely(), after);
    }
  }

private:
  tree join(gphi *phi) {
    tree type = TREE_TYPE(gimple_phi_result(phi));
    tree chosen = NULL_TREE;
    for (edge incoming : gimple_bb(phi)->preds)
      if (const auto path = region_.edge_paths.find(incoming); path != region_.edge_paths.end()) {
        tree argument = value(PHI_ARG_DEF_FROM_EDGE(phi, incoming));
        chosen = chosen ? builder_.assign(COND_EXPR, type, is_on(path->second), argument, chosen)
                        : builder_.copy(type, argument);
      }
    return chosen;
  }

  // Whether the test above TAKEN leads along it, or without ALONG, the other way.
  tree test(edge taken, bool along) {
    const gcond *it = test_ending(taken->src);
    tree is_true = builder_.assign(gimple_cond_code(it), boolean_type_node,
                                   value(gimple_cond_lhs(it)), value(gimple_cond_rhs(it)));
    return along == bool(taken->flags & EDGE_TRUE_VALUE)
               ? is_true
               : builder_.assign(BIT_NOT_EXPR, boolean_type_node, is_true);
  }

  tree both(tree a, tree b) { return builder_.build(BIT_AND_EXPR, boolean_type_node, a, b); }

  tree is_on(PathId id) {
    const Path &path = region_.paths[id];
    if (path.kind == Path::Kind::Branch)
      return both(is_on(path.parent), test(path.taken, true));
    tree any = path.members.empty() ? boolean_true_node : boolean_false_node;
    for (const PathId member : path.members)
      any = builder_.build(BIT_IOR_EXPR, boolean_type_node, any, is_on(member));
    return any;
  }

  const Region &region_;
  const std::set<gimple *> &slice_;
  Builder &builder_;
  std::map<tree, tree> values_;
};

class Extremes {
public:
  Extremes(const Watched &watched, Builder &builder)
      : watched_(watched), builder_(builder), type_(type_for(watched)),
        least_(builder, TYPE_MAX_VALUE(type_)), greatest_(builder, TYPE_MIN_VALUE(type_)) {}

  void add(const Iteration &iteration) const {
    tree value = iteration.value(watched_.value);
    if (watched_.origin)
      value = builder_.build(MINUS_EXPR, sizetype, builder_.convert(sizetype, value),
                             builder_.convert(sizetype, unshare_expr(watched_.origin)));
    value = builder_.convert(type_, value);
    least_.combine(MIN_EXPR, value);
    greatest_.combine(MAX_EXPR, value);
  }

  void publish(std::map<Variable, tree> &results) const {
    results[watched_.least] = least_.get();
    results[watched_.greatest] = greatest_.get();
  }

private:
  static tree type_for(const Watched &watched) {
    tree type = watched.origin ? ssizetype : TREE_TYPE(watched.value);
    return build_nonstandard_integer_type(TYPE_PRECISION(type), TYPE_UNSIGNED(type));
  }

  const Watched &watched_;
  Builder &builder_;
  tree type_;
  Register least_, greatest_;
};

} // namespace

std::map<Variable, tree> rehearse(const Lifted &lifted, Builder &builder) {
  class loop *root = lifted.region.root;
  std::vector<std::pair<gphi *, Register>> carried;
  for (gphi_iterator it = gsi_start_phis(root->header); !gsi_end_p(it); gsi_next(&it))
    if (gphi *phi = it.phi(); lifted.rehearsal.slice.count(phi)) {
      tree first = unshare_expr(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(root)));
      carried.emplace_back(
          phi, Register(builder, builder.copy(TREE_TYPE(gimple_phi_result(phi)), first)));
    }
  std::vector<Extremes> extremes;
  for (const Watched &watched : lifted.rehearsal.watched)
    extremes.emplace_back(watched, builder);
  const Register count(builder, size_zero_node);

  const auto iterate = [&](tree done, basic_block after) {
    Iteration iteration(lifted, builder);
    for (const auto &[phi, variable] : carried)
      iteration.define(gimple_phi_result(phi), variable.get());
    iteration.run(after);
    for (const Extremes &it : extremes)
      it.add(iteration);
    for (const auto &[phi, variable] : carried)
      variable.set(iteration.value(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(root))));
    count.set(builder.build(PLUS_EXPR, sizetype, done, size_one_node));
  };
  const Integer most = lifted.nest.symbols[*lifted.prefix_count].most;
  for_each_offset(builder, size_zero_node, constant(sizetype, most - 1), size_one_node, iterate);

  std::map<Variable, tree> results{{*lifted.prefix_count, count.get()}};
  for (const Extremes &it : extremes)
    it.publish(results);
  return results;
}

} // namespace cleave
