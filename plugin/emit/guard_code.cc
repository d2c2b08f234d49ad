#include "emit/guard_code.h"

#include "emit/row_tests.h"
#include "emit/trips.h"
#include "gcc/blocks.h"
#include "model/guard/overflow.h"

namespace cleave {
namespace {

// Whether TERM turns short loops away.
bool tests_size(const GuardTerm &term) {
  return term.kind == GuardTerm::Kind::Bounded
             ? term.least > 1
             : term.kind == GuardTerm::Kind::Nonnegative && term.value.constant() < -1;
}

class GuardEmitter {
public:
  GuardEmitter(const Lifted &lifted, Builder &builder, Inputs &inputs, basic_block fallback,
               basic_block retry)
      : lifted_(lifted), builder_(builder), inputs_(inputs), fallback_(fallback), retry_(retry),
        rows_(lifted, builder, inputs, fallback) {}

  // The next test is said to fail nearly always, since a short run cannot afford what a long one
  // can. The original so follows it in the code, and has first call on registers, as do the loops
  // around it: the new version saves and restores what it needs.
  // Measured counts are whole numbers, and less than half of one entry would round to none.
  void favour_original() {
    constexpr int one_in = 16;
    likelihood_ = is_profile_measured()
                      ? profile_probability::even()
                      : profile_probability::guessed_always().apply_scale(1, one_in);
  }

  void emit(const GuardTerm &term) {
    switch (term.kind) {
    case GuardTerm::Kind::Branch:
      return emit_branch(lifted_.branches[term.subject]);
    case GuardTerm::Kind::Bounded:
      return emit_bounds(term);
    case GuardTerm::Kind::Nonnegative:
      return emit_nonnegative(term);
    case GuardTerm::Kind::Apart:
      if (lifted_.nest.table_of(term.first.object) || lifted_.nest.table_of(term.second.object))
        return emit_rows(term);
      return emit_apart(term.first, term.second);
    case GuardTerm::Kind::Distinct:
      return emit_rows(term);
    case GuardTerm::Kind::Points:
      return rows_.require_pointer(term.first.object, inputs_.evaluate(term.value, sizetype),
                                   base_of(term.second));
    }
  }

private:
  bool wants_longer_prefix(const GuardTerm &term) const {
    return lifted_.prefix_count &&
           (term.value - Polynomial::variable(*lifted_.prefix_count)).is_constant();
  }

  // Otherwise goes to OTHER, or if that is null, to the original.
  void require(tree_code code, tree left, tree right, basic_block other = nullptr) {
    other = other ? other : fallback_;
    other->count += builder_.proceed_if(code, left, right, likelihood_, other)->count();
    likelihood_ = profile_probability::very_likely();
  }

  // A comparison with the constant needs no register for the difference.
  void emit_nonnegative(const GuardTerm &term) {
    const Integer least = -term.value.constant();
    require(GE_EXPR, inputs_.evaluate(term.value + Polynomial(least), wide_),
            constant(wide_, least), wants_longer_prefix(term) ? retry_ : nullptr);
  }

  void emit_branch(edge taken) {
    const gcond *test = test_ending(taken->src);
    tree left = inputs_.at_entry(gimple_cond_lhs(test));
    tree right = inputs_.at_entry(gimple_cond_rhs(test));
    require(taken->flags & EDGE_TRUE_VALUE ? NE_EXPR : EQ_EXPR,
            builder_.build(gimple_cond_code(test), boolean_type_node, left, right),
            boolean_false_node);
  }

  void emit_bounds(const GuardTerm &term) {
    tree value = inputs_.detached(inputs_.symbol(term.subject));
    tree type = unsigned_type_for(TREE_TYPE(value));
    tree above =
        builder_.build(MINUS_EXPR, type, builder_.convert(type, value), constant(type, term.least));
    require(LE_EXPR, above, constant(type, term.most - term.least));
  }

  RowTests::Bytes bytes_of(const Extent &extent) {
    tree start = builder_.convert(unsigned_wide_, inputs_.extreme(MIN_EXPR, extent.starts));
    tree end = builder_.convert(unsigned_wide_, inputs_.extreme(MAX_EXPR, extent.ends));
    tree length = builder_.build(MINUS_EXPR, unsigned_wide_, end, start);
    if (TYPE_PRECISION(unsigned_wide_) > TYPE_PRECISION(sizetype))
      require(LE_EXPR, length, fold_convert(unsigned_wide_, TYPE_MAX_VALUE(sizetype)));
    return {extent.object, builder_.convert(sizetype, start), builder_.convert(sizetype, length)};
  }

  void emit_rows(const GuardTerm &term) {
    const RowTests::Bytes first = bytes_of(term.first);
    tree effort = inputs_.evaluate(term.effort, sizetype);
    if (term.kind == GuardTerm::Kind::Distinct)
      rows_.require_distinct(first, effort);
    else
      rows_.require_apart(first, bytes_of(term.second), effort);
  }

  // A number, as much as possible of which is still symbolic, so that like terms add up.
  struct Sum {
    Polynomial symbolic;
    tree computed;
  };

  // Adds to SUM the offset of the end of TO, less that of the start of FROM.
  void add_span(Sum &sum, const Extent &from, const Extent &to) {
    const auto add = [&](tree_code sign, tree_code choice, const std::vector<Polynomial> &values) {
      if (values.size() == 1)
        sum.symbolic += sign == PLUS_EXPR ? values[0] : -values[0];
      else
        sum.computed =
            builder_.build(sign, unsigned_wide_, sum.computed,
                           builder_.convert(unsigned_wide_, inputs_.extreme(choice, values)));
    };
    add(PLUS_EXPR, MAX_EXPR, to.ends);
    add(MINUS_EXPR, MIN_EXPR, from.starts);
  }

  tree value_of(const Sum &sum) {
    return builder_.build(PLUS_EXPR, unsigned_wide_, sum.computed,
                          inputs_.evaluate(sum.symbolic, unsigned_wide_));
  }

  tree base_of(const Extent &extent) {
    return builder_.convert(sizetype, inputs_.address_of(lifted_.objects[extent.object]));
  }

  // From the first byte of A to the last of B there is room for both. The distance is taken round
  // the address space, so it is huge if B comes first, and right even for an extent that would
  // wrap. An extent of no length has no accesses, so then either answer will do.
  //
  // One comparison needs few registers. That matters: if the guard needs a saved one, the function
  // saves it on the way to the original loop too.
  void emit_apart(const Extent &a, const Extent &b) {
    tree first = base_of(a);
    tree distance = builder_.build(MINUS_EXPR, sizetype, base_of(b), first);
    Sum sum{Polynomial(-1), build_zero_cst(unsigned_wide_)};
    add_span(sum, a, b);
    distance =
        builder_.build(PLUS_EXPR, sizetype, distance, builder_.convert(sizetype, value_of(sum)));
    add_span(sum, b, a);
    distance = builder_.convert(unsigned_wide_, distance);
    if (a.lefts.empty())
      return require(GE_EXPR, distance, value_of(sum));
    tree room = value_of(sum);
    const Columns left = columns_of(a);
    const Columns right = columns_of(b);
    unless(builder_, GE_EXPR, distance, room, [&] { emit_side_by_side(left, right); });
  }

  struct Columns {
    tree pitch, first, width; // The address of the first is unsigned, and the others are signed.
  };

  Columns columns_of(const Extent &extent) {
    tree left = builder_.convert(sizetype, inputs_.extreme(MIN_EXPR, extent.lefts));
    tree right = builder_.convert(sizetype, inputs_.extreme(MAX_EXPR, extent.rights));
    return {inputs_.evaluate(extent.pitch, ssizetype),
            builder_.build(PLUS_EXPR, sizetype, base_of(extent), left),
            builder_.convert(ssizetype, builder_.build(MINUS_EXPR, sizetype, right, left))};
  }

  // Two blocks of one matrix have the same rows of memory, but may have different columns. Their
  // extents overlap, so the distance between them has not wrapped.
  void emit_side_by_side(const Columns &a, const Columns &b) {
    require(EQ_EXPR, a.pitch, b.pitch);
    require(GT_EXPR, a.pitch, ssize_int(0));
    tree distance =
        builder_.convert(ssizetype, builder_.build(MINUS_EXPR, sizetype, b.first, a.first));
    tree column = builder_.build(FLOOR_MOD_EXPR, ssizetype, distance, a.pitch);
    require(GE_EXPR, column, a.width);
    require(GE_EXPR, builder_.build(MINUS_EXPR, ssizetype, a.pitch, column), b.width);
  }

  const Lifted &lifted_;
  Builder &builder_;
  Inputs &inputs_;
  basic_block fallback_, retry_;
  RowTests rows_;
  profile_probability likelihood_ =
      profile_probability::very_likely(); // That the next test passes.
  tree wide_ = inputs_.wide_type();
  tree unsigned_wide_ = unsigned_type_for(wide_);
};

} // namespace

bool resists_hoisting(const Lifted &lifted, const std::vector<GuardTerm> &guard) {
  return loop_depth(lifted.region.root) > 1 &&
         (lifted.region.root->inner || std::any_of(guard.begin(), guard.end(), tests_size));
}

void emit_guard(const Lifted &lifted, const std::vector<GuardTerm> &guard, Builder &builder,
                Inputs &inputs, basic_block fallback, basic_block retry) {
  GuardEmitter emitter(lifted, builder, inputs, fallback, retry);
  const auto scans = [&](const GuardTerm &it) { return scans_values(lifted.nest, it); };
  const bool has_loops = !lifted.nest.tables.empty() || lifted.nest.rehearsed ||
                         std::any_of(guard.begin(), guard.end(), scans);
  // From tests of sizes alone, GCC would learn that the original runs only for sizes such as
  // UINT_MAX, and warn of what it does then.
  const auto is_overlap = [](const GuardTerm &it) { return it.kind == GuardTerm::Kind::Apart; };
  inputs.detach(!has_loops && std::none_of(guard.begin(), guard.end(), is_overlap));
  bool is_attached = resists_hoisting(lifted, guard);
  const auto size = std::find_if(guard.begin(), guard.end(), tests_size);
  for (const GuardTerm &term : guard) {
    if (&term == (size == guard.end() ? guard.data() : &*size))
      emitter.favour_original();
    if (is_attached && (term.first.object != none || term.value.degree() > 1)) {
      has_loops ? inputs.detach_here() : inputs.detach(true);
      is_attached = false;
    }
    emitter.emit(term);
  }
  // The original must stay reachable until the CFG is next cleaned up.
  if (guard.empty())
    builder.proceed_if(NE_EXPR, boolean_true_node, boolean_false_node,
                       profile_probability::always(), fallback);
}

} // namespace cleave
