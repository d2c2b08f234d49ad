#include "emit/guard_code.h"

namespace cleave {
namespace {

class GuardEmitter {
public:
  GuardEmitter(const Lifted &lifted, Builder &builder, Inputs &inputs, basic_block fallback)
      : lifted_(lifted), builder_(builder), inputs_(inputs), fallback_(fallback) {}

  void emit(const GuardTerm &term) {
    switch (term.kind) {
    case GuardTerm::Kind::Branch:
      return emit_branch(lifted_.branches[term.subject]);
    case GuardTerm::Kind::Bounded:
      return emit_bounds(term);
    case GuardTerm::Kind::Nonnegative:
      return require(GE_EXPR, inputs_.evaluate(term.value, wide_), build_zero_cst(wide_));
    case GuardTerm::Kind::Apart:
      return emit_apart(range_of(term.first), range_of(term.second));
    }
  }

private:
  struct Range {
    tree start, length;
  };

  void require(tree_code code, tree left, tree right) {
    fallback_->count += builder_.proceed_if(code, left, right, likelihood_, fallback_)->count();
    likelihood_ = profile_probability::very_likely();
  }

  void emit_branch(edge taken) {
    const auto *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(taken->src)));
    tree left = inputs_.at_entry(gimple_cond_lhs(test));
    tree right = inputs_.at_entry(gimple_cond_rhs(test));
    require(taken->flags & EDGE_TRUE_VALUE ? NE_EXPR : EQ_EXPR,
            builder_.build(gimple_cond_code(test), boolean_type_node, left, right),
            boolean_false_node);
  }

  void emit_bounds(const GuardTerm &term) {
    tree value = inputs_.symbol(term.subject);
    tree type = unsigned_type_for(TREE_TYPE(value));
    tree above =
        builder_.build(MINUS_EXPR, type, builder_.convert(type, value), constant(type, term.least));
    require(LE_EXPR, above, constant(type, term.most - term.least));
  }

  tree extreme(tree_code code, const std::vector<Polynomial> &values) {
    tree best = inputs_.evaluate(values[0], wide_);
    for (std::size_t i = 1; i < values.size(); i++)
      best = builder_.build(code, wide_, best, inputs_.evaluate(values[i], wide_));
    return best;
  }

  Range range_of(const Extent &extent) {
    const auto [entry, fresh] = ranges_.try_emplace({extent.object, extent.starts, extent.ends});
    if (fresh) {
      tree first = extreme(MIN_EXPR, extent.starts);
      tree length = builder_.build(MINUS_EXPR, wide_, extreme(MAX_EXPR, extent.ends), first);
      tree base = builder_.convert(sizetype, inputs_.address_of(lifted_.objects[extent.object]));
      entry->second = {builder_.build(PLUS_EXPR, sizetype, base, builder_.convert(sizetype, first)),
                       builder_.convert(unsigned_wide_, length)};
    }
    return entry->second;
  }

  // Neither starts within the other. Distances are taken round the address space, so the test is
  // right even for an extent that would wrap.
  void emit_apart(const Range &a, const Range &b) {
    const auto beyond = [&](const Range &from, const Range &to) {
      tree distance = builder_.build(MINUS_EXPR, sizetype, to.start, from.start);
      return builder_.build(GE_EXPR, boolean_type_node, builder_.convert(unsigned_wide_, distance),
                            from.length);
    };
    tree first = beyond(a, b);
    require(NE_EXPR, builder_.build(BIT_AND_EXPR, boolean_type_node, first, beyond(b, a)),
            boolean_false_node);
  }

  const Lifted &lifted_;
  Builder &builder_;
  Inputs &inputs_;
  basic_block fallback_;
  // That the next term passes. The first leans to the original, which so keeps its share of the
  // profile and comes first in the code: a short run cannot afford the jump that a long one can.
  profile_probability likelihood_ = profile_probability::guessed_always().apply_scale(9, 20);
  tree wide_ = long_long_integer_type_node;
  tree unsigned_wide_ = long_long_unsigned_type_node;
  std::map<std::tuple<unsigned, std::vector<Polynomial>, std::vector<Polynomial>>, Range> ranges_;
};

} // namespace

void emit_guard(const Lifted &lifted, const std::vector<GuardTerm> &guard, Builder &builder,
                Inputs &inputs, basic_block fallback) {
  GuardEmitter emitter(lifted, builder, inputs, fallback);
  for (const GuardTerm &term : guard)
    emitter.emit(term);
  // The original must stay reachable until the CFG is next cleaned up.
  if (guard.empty())
    builder.proceed_if(NE_EXPR, boolean_true_node, boolean_false_node,
                       profile_probability::always(), fallback);
}

} // namespace cleave
