#include "emit/position.h"

#include "model/domain.h"

namespace cleave {

LoopSet Position::open_loops() const {
  LoopSet open = 0;
  for (LoopId loop = 0; loop < counters_.size(); loop++)
    if (counters_[loop].value)
      open |= only(loop);
  return open;
}

// The bound that ROW >= 0 puts on LOOP's counter. A counter that is still to be opened takes the
// end of its strip that makes the bound loosest.
tree Position::bound_from(const Affine &row, LoopId loop) {
  const Nest &nest = lifted_.nest;
  const Integer factor = row.coefficient(nest.loops[loop].counter);
  const Affine rest = row.substituted(nest.loops[loop].counter, 0);
  tree value = inputs_.evaluate(factor > 0 ? -rest : rest, ssizetype, [&](LoopId other) {
    const Counter &it = counters_[other];
    return it.value                                          ? it.value
           : rest.coefficient(nest.loops[other].counter) > 0 ? it.last
                                                             : it.first;
  });
  return builder_.build(factor > 0 ? CEIL_DIV_EXPR : FLOOR_DIV_EXPR, ssizetype, value,
                        constant(ssizetype, abs(factor)));
}

std::pair<tree, tree> Position::bounds(LoopId loop) {
  const Nest &nest = lifted_.nest;
  std::vector<Affine> rows = range_;
  for (LoopId other = 0; other < counters_.size(); other++)
    if (other == loop || counters_[other].value || counters_[other].first)
      for (const Affine &row : own_bounds(nest, other))
        rows.push_back(row);
  const Counter &own = counters_[loop];
  std::pair<tree, tree> result{own.first, own.last};
  for (const Affine &row : rows) {
    const int sign = row.coefficient(nest.loops[loop].counter).sign();
    const bool in_strip = own.first && !(nest.loops_in(row) & ~only(loop) & ~own.open_at_strip);
    if (sign == 0 || in_strip)
      continue;
    tree &side = sign > 0 ? result.first : result.second;
    tree bound = bound_from(row, loop);
    side = side ? builder_.build(sign > 0 ? MAX_EXPR : MIN_EXPR, ssizetype, side, bound) : bound;
  }
  return result;
}

Builder::Loop &Position::enter(LoopId loop, tree first, tree last, long step, double trips) {
  frames_.push_back({builder_.begin_loop(first, last, step, trips), loop, {}, {}});
  if (loop != none)
    counters_[loop].value = frames_.back().loop.counter;
  return frames_.back().loop;
}

void Position::leave() {
  builder_.end_loop(frames_.back().loop);
  if (frames_.back().counts != none)
    counters_[frames_.back().counts].value = NULL_TREE;
  frames_.pop_back();
}

void Position::in_first_iteration(const std::function<void()> &make) {
  const Frame &frame = frames_.back();
  counters_[frame.counts].value = frame.loop.first;
  builder_.within(preheader(), [&] {
    make();
    return NULL_TREE;
  });
  counters_[frame.counts].value = frame.loop.counter;
}

bool Position::invariant(tree value) const {
  return expr_invariant_in_loop_p(frames_.back().loop.loop, value);
}

Polynomial Position::in_this_copy(Polynomial polynomial) const {
  for (LoopId loop = 0; loop < counters_.size(); loop++)
    if (const long copy = counters_[loop].copy) {
      const Variable counter = lifted_.nest.loops[loop].counter;
      polynomial =
          polynomial.substituted(counter, Polynomial::variable(counter) + Polynomial(copy));
    }
  return polynomial;
}

tree Position::evaluate(const Polynomial &polynomial, tree type) {
  return inputs_.evaluate(polynomial, type, [&](LoopId loop) {
    const bool innermost = !frames_.empty() && frames_.back().counts == loop &&
                           builder_.block() != preheader() && TYPE_UNSIGNED(type);
    return innermost ? builder_.counter_as(frames_.back().loop, type) : counters_[loop].value;
  });
}

tree Position::advance(tree pointer, tree bytes) {
  if (integer_zerop(bytes) && TREE_CODE(pointer) == SSA_NAME)
    return pointer;
  tree result = make_ssa_name(ptr_type_node);
  builder_.append(gimple_build_assign(result, POINTER_PLUS_EXPR, pointer, bytes));
  if (TREE_CODE(pointer) != SSA_NAME) {
    pt_solution_set_var(&get_ptr_info(result)->pt, TREE_OPERAND(pointer, 0));
  } else if (SSA_NAME_PTR_INFO(pointer)) {
    duplicate_ssa_name_ptr_info(result, SSA_NAME_PTR_INFO(pointer));
    reset_flow_sensitive_info(result);
  }
  return result;
}

// Accesses a constant apart share one row address, so that the vectorizer sees their distance.
tree Position::address(tree base, const Polynomial &offset) {
  if (frames_.empty() || frames_.back().counts == none || builder_.block() == preheader())
    return advance(inputs_.address_of(base), evaluate(offset, sizetype));
  Frame &frame = frames_.back();
  const Variable counter = lifted_.nest.loops[frame.counts].counter;
  const Polynomial fixed = offset.substituted(counter, 0);
  const Polynomial stride = offset.coefficient(counter);
  auto &[origin, row] = frame.rows[{base, fixed - Polynomial(fixed.constant())}];
  if (!row) {
    origin = fixed.constant();
    row = builder_.within(preheader(), [&] { return address(base, fixed); });
  }
  tree &step = frame.strides[stride];
  if (!step)
    step = builder_.within(preheader(), [&] { return evaluate(stride, sizetype); });
  tree moved =
      builder_.build(MULT_EXPR, sizetype, builder_.convert(sizetype, frame.loop.counter), step);
  return advance(advance(row, moved), constant(sizetype, fixed.constant() - origin));
}

} // namespace cleave
