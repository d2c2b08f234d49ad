#include "emit/position.h"

namespace cleave {

void Position::in_loop(Builder::Loop *loop, DimId dim, tree first, long step,
                       const Builder::Code &body) {
  const auto unsigned_first = [&] { return builder_.convert(sizetype, first); };
  first = step ? builder_.within(loop->preheader, unsigned_first) : unsigned_first();
  values_[dim] =
      step ? builder_.build(PLUS_EXPR, sizetype, first,
                            builder_.build(MULT_EXPR, sizetype, loop->done, size_int(step)))
           : first;
  levels_.push_back({loop, dim, first, step});
  body();
  levels_.pop_back();
  values_[dim] = NULL_TREE;
}

void Position::in_strip(Builder::Loop &loop, DimId dim, const Range &strip,
                        const Builder::Code &body) {
  const Range outer = std::exchange(strips_[dim], strip);
  if (!outer.first)
    starts_[dim] = strip.first;
  levels_.push_back({&loop, none, NULL_TREE, 0});
  body();
  levels_.pop_back();
  strips_[dim] = outer;
}

void Position::in_group(Group group, const Builder::Code &body) {
  groups_.push_back(std::move(group));
  body();
  groups_.pop_back();
}

void Position::in_one_copy(DimId dim, unsigned copy, const Builder::Code &body) {
  const std::size_t index = group_of(dim) - groups_.data();
  const Group whole = groups_[index];
  groups_[index].first_copy = groups_[index].copy = copy;
  groups_[index].end_copy = copy + 1;
  body();
  groups_[index] = whole;
}

void Position::conditionally(const Builder::Code &body) {
  if (levels_.empty())
    return body();
  Level &level = levels_.back();
  level.conditions++;
  body();
  level.conditions--;
}

void Position::each_copy_from(std::size_t index, bool in_lanes, const Builder::Code &body) {
  if (index == groups_.size())
    return body();
  if (groups_[index].in_lanes != in_lanes)
    return each_copy_from(index + 1, in_lanes, body);
  const unsigned before = groups_[index].copy;
  for (unsigned copy = groups_[index].first_copy; copy < groups_[index].end_copy; copy++) {
    groups_[index].copy = copy;
    each_copy_from(index + 1, in_lanes, body);
  }
  groups_[index].copy = before;
}

void Position::for_each_copy(bool in_lanes, const Builder::Code &body) {
  each_copy_from(0, in_lanes, body);
}

unsigned Position::lane_copy() const {
  unsigned number = 0;
  for (const Group &group : groups_)
    if (group.in_lanes)
      number = number * group.end_copy + group.copy;
  return number;
}

std::vector<unsigned> Position::copy_key(DimSet dims) const {
  std::vector<unsigned> key;
  for (const Group &group : groups_)
    if (dims & only(group.dim))
      key.insert(key.end(), {group.copy, group.lanes});
  return key;
}

const Position::Group *Position::group_of(DimId dim) const {
  const auto found =
      std::find_if(groups_.begin(), groups_.end(), [&](const Group &it) { return it.dim == dim; });
  return found == groups_.end() ? nullptr : &*found;
}

const Position::Group *Position::vector_group() const {
  const auto found =
      std::find_if(groups_.begin(), groups_.end(), [](const Group &it) { return it.lanes > 1; });
  return found == groups_.end() ? nullptr : &*found;
}

Polynomial Position::in_this_copy(Polynomial form, bool unrolled_only) const {
  for (const Group &group : groups_)
    if (group.copy && group.offsets.empty() && !(unrolled_only && group.in_lanes)) {
      const Variable variable = variable_of(nest_, group.dim);
      form = form.substituted(variable, Polynomial::variable(variable) +
                                            Polynomial(group.copy * group.lanes));
    }
  return form;
}

std::vector<unsigned> Position::sliding_copies(const Polynomial &form) const {
  std::vector<unsigned> copies;
  for (const Group &group : groups_)
    if (!group.offsets.empty() && form.mentions(variable_of(nest_, group.dim)))
      copies.push_back(group.copy);
  return copies;
}

Polynomial Position::lane_step(const Polynomial &form) const {
  return vector_group() ? form.coefficient(variable_of(nest_, vector_group()->dim)) : Polynomial();
}

tree Position::value_of(DimId dim, tree type) {
  tree value = values_[dim];
  if (is_linear() && levels_.back().dim == dim) {
    const Level &level = levels_.back();
    if (is_ahead_)
      return level.first;
    if (TYPE_PRECISION(type) < TYPE_PRECISION(sizetype))
      value = builder_.build(PLUS_EXPR, type, builder_.convert(type, level.first),
                             builder_.build(MULT_EXPR, type, builder_.counter_as(*level.loop, type),
                                            build_int_cst(type, level.step)));
  }
  if (const Group *group = group_of(dim); group && !group->offsets.empty())
    value = builder_.build(PLUS_EXPR, sizetype, value, group->offsets[group->copy]);
  return value;
}

tree Position::evaluate(const Polynomial &form, tree type) {
  return inputs_.evaluate(form, type, [&](const Symbol &symbol) {
    const DimId dim = dim_of(symbol.loop);
    tree value = symbol.kind == Symbol::Kind::StripStart ? starts_[dim] : value_of(dim, type);
    // A dimension may be negative.
    return TYPE_PRECISION(type) > TYPE_PRECISION(sizetype) ? builder_.convert(ssizetype, value)
                                                           : value;
  });
}

// The bound that ROW >= 0 puts on DIM. A dimension that is still to be opened takes the end of its
// strip that makes the bound loosest.
tree Position::bound_from(const Affine &row, DimId dim) {
  const Integer factor = row.coefficient(variable_of(nest_, dim));
  const Affine rest = row.substituted(variable_of(nest_, dim), 0);
  // Rounding up is rounding down what is one less than a whole step more.
  const Affine dividend = factor > 0 ? Affine(factor - 1) - rest : rest;
  tree value = inputs_.evaluate(dividend, sizetype, [&](const Symbol &symbol) {
    const DimId other = dim_of(symbol.loop);
    if (symbol.kind == Symbol::Kind::StripStart)
      return starts_[other];
    if (values_[other])
      return values_[other];
    return rest.coefficient(variable_of(nest_, other)) > 0 ? strips_[other].last
                                                           : strips_[other].first;
  });
  value = builder_.convert(ssizetype, value);
  tree divisor = constant(ssizetype, abs(factor));
  return integer_pow2p(divisor)
             ? builder_.build(RSHIFT_EXPR, ssizetype, value, ssize_int(tree_log2(divisor)))
             : builder_.build(FLOOR_DIV_EXPR, ssizetype, value, divisor);
}

Range Position::range(DimId dim, const std::vector<Affine> &rows) {
  Range result = strips_[dim];
  for (const Affine &row : rows) {
    const bool is_lower = row.coefficient(variable_of(nest_, dim)) > 0;
    tree &side = is_lower ? result.first : result.last;
    tree bound = bound_from(row, dim);
    side = side ? builder_.build(is_lower ? MAX_EXPR : MIN_EXPR, ssizetype, side, bound) : bound;
  }
  return result;
}

bool Position::is_invariant(tree value) const {
  return has_loop() && expr_invariant_in_loop_p(levels_.back().loop->loop, value);
}

tree Position::advance(tree pointer, tree bytes) {
  if (integer_zerop(bytes) && TREE_CODE(pointer) == SSA_NAME)
    return pointer;
  tree result = builder_.assign(POINTER_PLUS_EXPR, ptr_type_node, pointer, bytes);
  if (TREE_CODE(pointer) != SSA_NAME) {
    pt_solution_set_var(&get_ptr_info(result)->pt, TREE_OPERAND(pointer, 0));
  } else if (SSA_NAME_PTR_INFO(pointer)) {
    duplicate_ssa_name_ptr_info(result, SSA_NAME_PTR_INFO(pointer));
    reset_flow_sensitive_info(result);
  }
  return result;
}

// The guard has shown that the pointer is there and does not change, so it may be loaded anywhere.
tree Position::address_in_row(const RowTable &table, const Polynomial &offset) {
  tree place = address(inputs_.pointers_of(table), offset.coefficient(table.pitch));
  return advance(inputs_.row_pointer(table, place),
                 evaluate(offset.substituted(table.pitch, 0), sizetype));
}

// Accesses a constant apart share one row address, so that later passes see their distance.
tree Position::address(tree base, const Polynomial &offset) {
  if (const RowTable *table = inputs_.table_at(base);
      table && (!is_linear() || is_ahead_ ||
                offset.coefficient(table->pitch).mentions(variable_of(nest_, levels_.back().dim))))
    return address_in_row(*table, offset);
  if (!is_linear() || is_ahead_)
    return advance(inputs_.address_of(base), evaluate(offset, sizetype));
  Level &level = levels_.back();
  auto &[origin, row] =
      level.rows[{base, offset - Polynomial(offset.constant()), sliding_copies(offset)}];
  if (!row) {
    origin = offset.constant();
    row = ahead([&] { return address(base, offset); });
  }
  const Polynomial stride =
      offset.coefficient(variable_of(nest_, level.dim)) * Polynomial(level.step);
  tree &step = level.strides[stride];
  if (!step)
    step = ahead([&] { return evaluate(stride, sizetype); });
  return advance(advance(row, builder_.build(MULT_EXPR, sizetype, level.loop->done, step)),
                 constant(sizetype, offset.constant() - origin));
}

} // namespace cleave
