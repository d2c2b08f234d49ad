#include "emit/slots.h"

#include "gcc/lanes.h"
#include "gcc/target.h"

namespace cleave {
namespace {

// Truth values are kept as words, since a vector of bytes would force far longer vectors.
tree element_type(tree type) {
  if (is_truth(type))
    return build_nonstandard_integer_type(32, 1);
  if (INTEGRAL_TYPE_P(type) && !type_has_mode_precision_p(type))
    return build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), TYPE_UNSIGNED(type));
  return TYPE_MAIN_VARIANT(type);
}

// The address of what Slots::allocate has made.
tree start_of(tree array) {
  return DECL_P(array) ? build_fold_addr_expr(array) : TREE_OPERAND(array, 0);
}

template <typename... Arguments>
tree call_builtin(Builder &builder, built_in_function function, Arguments... arguments) {
  tree callee = builtin_decl_explicit(function);
  gcall *call = gimple_build_call(callee, sizeof...(arguments), arguments...);
  tree type = TREE_TYPE(TREE_TYPE(callee));
  tree result = VOID_TYPE_P(type) ? NULL_TREE : make_ssa_name(type);
  gimple_call_set_lhs(call, result);
  gimple_call_set_nothrow(call, true);
  notice_special_calls(call);
  builder.append(call);
  return result;
}

} // namespace

void Slots::with_buffers(NodeId scope, bool are_transient, const Builder::Code &body) {
  const Layout &layout = emitter_.layout;
  const auto owner = [&](NodeId at) {
    while (at != root_node && layout.node(layout.site(at).parent).kind != Node::Kind::Choice)
      at = layout.site(at).parent;
    return at;
  };
  std::vector<SlotId> own;
  for (const SlotId id : emitter_.storage.slot_ids())
    if (slot(id).in_memory() && owner(slot(id).axes[0]) == scope)
      own.push_back(id);

  const std::vector<tree> scratch =
      scope == root_node ? emitter_.lifted.buffers : std::vector<tree>{};

  tree saved = are_transient && !(own.empty() && scratch.empty())
                   ? call_builtin(builder_, BUILT_IN_STACK_SAVE)
                   : NULL_TREE;
  std::vector<tree> arrays;
  const auto add = [&](tree element, unsigned long length) {
    return hidden_from_warnings(arrays.emplace_back(allocate(element, length, are_transient)));
  };
  for (const SlotId id : own)
    buffers_[id] = add(element_type(type_of(id)), emitter_.storage.length(layout, id));
  for (tree buffer : scratch) {
    tree element = TREE_TYPE(TREE_TYPE(buffer));
    emitter_.inputs.place(buffer, start_of(add(element, int_size_in_bytes(TREE_TYPE(buffer)) /
                                                            int_size_in_bytes(element))));
  }
  body();
  if (saved)
    call_builtin(builder_, BUILT_IN_STACK_RESTORE, saved);
  else
    for (tree array : arrays)
      builder_.append(gimple_build_assign(array, end_of_life(TREE_TYPE(array))));
}

// Hides ARRAY from two warnings, which would find faults on paths that cannot be taken.
// -Wstringop-overflow takes stores of bytes for writes to a string. -Wmaybe-uninitialized follows
// the elements of a short array, and cannot be silenced for one from alloca.
tree Slots::hidden_from_warnings(tree array) {
  tree element = TREE_TYPE(TREE_TYPE(array));
  constexpr HOST_WIDE_INT short_bytes = 128;
  if (!integer_onep(TYPE_SIZE_UNIT(element)) &&
      (DECL_P(array) || int_size_in_bytes(TREE_TYPE(array)) > short_bytes))
    return array;
  tree pointer = build_pointer_type(element);
  tree address = DECL_P(array) ? builder_.copy(ptr_type_node, build_fold_addr_expr(array))
                               : TREE_OPERAND(array, 0);
  if (DECL_P(array))
    pt_solution_set_var(&get_ptr_info(address)->pt, array);
  return build2(MEM_REF, TREE_TYPE(array), builder_.opaque(address), build_int_cst(pointer, 0));
}

tree Slots::allocate(tree element, unsigned long length, bool is_transient) {
  unsigned alignment = TYPE_ALIGN(element);
  if (tree vector = vector_type_for(element)) {
    alignment =
        std::max(alignment, std::min<unsigned>(TYPE_ALIGN(vector), MAX_SUPPORTED_STACK_ALIGNMENT));
    // GCC warns of vector stores past the end of a very short buffer, on paths that cannot be
    // taken.
    const unsigned long lanes = estimated_poly_value(TYPE_VECTOR_SUBPARTS(vector));
    length += length < 2 * lanes ? lanes : 0;
  }
  tree type = build_array_type_nelts(element, length);
  if (is_transient) {
    tree address = call_builtin(builder_, BUILT_IN_ALLOCA_WITH_ALIGN,
                                fold_convert(size_type_node, TYPE_SIZE_UNIT(type)),
                                build_int_cst(size_type_node, alignment));
    return build2(MEM_REF, type, address, build_int_cst(build_pointer_type(element), 0));
  }
  tree made = create_tmp_var(type, "cleave_strip");
  SET_DECL_ALIGN(made, std::max(DECL_ALIGN(made), alignment));
  TREE_ADDRESSABLE(made) = 1;
  silence_warnings(made);
  return made;
}

bool Slots::has_lanes(SlotId id) const {
  const Position::Group *group = emitter_.position.vector_group();
  return group && (slot(id).dims & only(group->dim));
}

const Cell &Slots::cell(SlotId id) {
  return cells_
      .try_emplace(key_of(id), type_of(id), has_lanes(id), emitter_.position, emitter_.values)
      .first->second;
}

// The element for the first lane of the current copy, or SHIFT later.
tree Slots::index_of(SlotId id, long shift) {
  Position &position = emitter_.position;
  tree index = size_int(shift);
  long stride = 1;
  for (const NodeId axis : slot(id).axes) {
    const Node &strip = emitter_.layout.node(axis);
    tree now = position.evaluate(
        position.in_this_copy(Polynomial::variable(variable_of(emitter_.nest, strip.dim))),
        sizetype);
    tree within = builder_.build(MINUS_EXPR, sizetype, now, starts_.at(axis));
    index = builder_.build(PLUS_EXPR, sizetype,
                           builder_.build(MULT_EXPR, sizetype, within, size_int(stride)), index);
    stride *= strip.width;
  }
  return index;
}

tree Slots::lane_index(SlotId id, tree index, unsigned lane) {
  long step = lane;
  for (const NodeId axis : slot(id).axes) {
    if (lane == 0 || emitter_.layout.node(axis).dim == emitter_.position.vector_group()->dim)
      break;
    step *= emitter_.layout.node(axis).width;
  }
  return builder_.build(PLUS_EXPR, sizetype, index, size_int(step));
}

tree Slots::element(SlotId id, tree index) const {
  return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(buffers_[id])), unshare_expr(buffers_[id]), index,
                NULL_TREE, NULL_TREE);
}

std::optional<Contiguous> Slots::contiguous(SlotId id, tree index) {
  tree stored = element_type(type_of(id));
  if (!has_lanes(id) || !lane_vector(stored) ||
      emitter_.layout.node(slot(id).axes[0]).dim != emitter_.position.vector_group()->dim)
    return std::nullopt;
  tree pointer = build_pointer_type(stored);
  tree address =
      builder_.assign(POINTER_PLUS_EXPR, pointer, start_of(buffers_[id]),
                      builder_.build(MULT_EXPR, sizetype, index, TYPE_SIZE_UNIT(stored)));
  if (DECL_P(buffers_[id]))
    pt_solution_set_var(&get_ptr_info(address)->pt, buffers_[id]);
  emitter_.values.note("vector-buffer");
  return Contiguous{stored, TYPE_ALIGN(stored), false, [=](tree type, long bytes) {
                      return build2(MEM_REF, type, address, build_int_cst(pointer, bytes));
                    }};
}

// Between a value's type and that of its buffer's elements.
Value Slots::converted(tree type, const Value &value) {
  if (useless_type_conversion_p(type, value.type))
    return value;
  const Value zero = Value::uniform(value.type, build_zero_cst(value.type));
  if (value.form == Value::Form::Vectors)
    if (const std::optional<Value> whole =
            is_truth(type) ? emitter_.operations.apply(NE_EXPR, type, {value, zero})
                           : emitter_.operations.apply(NOP_EXPR, type, {value}))
      return *whole;
  const auto one = [&](unsigned lane) {
    tree scalar = emitter_.values.lane(value, lane);
    return is_truth(type) ? builder_.build(NE_EXPR, type, scalar, zero.trees[0])
                          : builder_.convert(type, scalar);
  };
  return value.is_uniform() ? Value::uniform(type, one(0)) : emitter_.values.by_lane(type, one);
}

Value Slots::load(SlotId id, tree index) {
  tree stored = element_type(type_of(id));
  const auto one = [&](unsigned lane) {
    return builder_.copy(stored, element(id, lane_index(id, index, lane)));
  };
  const std::optional<Contiguous> place = contiguous(id, index);
  return converted(type_of(id), place           ? emitter_.vector_memory.load(*place)
                                : has_lanes(id) ? emitter_.values.by_lane(stored, one)
                                                : Value::uniform(stored, one(0)));
}

std::vector<Write> Slots::store(SlotId id, tree index, Value value) {
  value = converted(element_type(type_of(id)), value);
  if (const std::optional<Contiguous> place = contiguous(id, index))
    return emitter_.vector_memory.store(*place, value);
  std::vector<Write> writes;
  for (unsigned lane = 0; lane < (has_lanes(id) ? emitter_.position.lanes() : 1); lane++)
    writes.push_back({element(id, lane_index(id, index, lane)), emitter_.values.lane(value, lane)});
  return writes;
}

void Slots::append(const std::vector<Write> &writes) {
  for (const Write &write : writes)
    builder_.append(gimple_build_assign(write.reference, unshare_expr(write.value)));
}

void Slots::in_registers(NodeId loop, const Builder::Code &body) {
  const Layout &layout = emitter_.layout;
  if (!layout.is_innermost(loop))
    return body();
  for (const StepId step : layout.steps(loop))
    if (const SlotId id = emitter_.storage.variable(step);
        id != none && slot(id).in_memory() && !(slot(id).dims & only(layout.node(loop).dim)))
      held_.insert(id);
  // Copies that differ only in other dimensions share an element.
  const auto each_element = [&](const auto &move) {
    std::set<Key> done;
    for (const SlotId id : held_)
      emitter_.position.for_each_copy(false, [&] {
        emitter_.position.for_each_copy(true, [&] {
          if (done.insert(key_of(id)).second)
            move(id);
        });
      });
  };
  each_element(
      [&](SlotId id) { cell(id).write(load(id, index_of(id, 0)), builder_, emitter_.values); });
  body();
  each_element([&](SlotId id) { append(store(id, index_of(id, 0), cell(id).read(builder_))); });
  held_.clear();
}

Value Slots::read(SlotId id) {
  if (held_.count(id))
    return cell(id).read(builder_);
  if (!slot(id).in_memory())
    return slot(id).is_assigned ? cell(id).read(builder_) : names_.at(key_of(id));
  Element &element = elements_[key_of(id)];
  if (!element.value.type)
    element.value = load(id, index_of(id, 0));
  return element.value;
}

void Slots::write(SlotId id, const Value &value) {
  if (slot(id).delays())
    append(store(id, index_of(id, 1), value));
  else if (slot(id).in_memory() && !held_.count(id))
    elements_[key_of(id)] = {value, store(id, index_of(id, 0), value)};
  else if (slot(id).is_assigned)
    cell(id).write(value, builder_, emitter_.values);
  else
    names_[key_of(id)] = value;
}

void Slots::flush() {
  for (const auto &[key, element] : std::exchange(elements_, {}))
    append(element.waiting);
}

void Slots::begin_strip(NodeId strip) {
  starts_[strip] =
      builder_.convert(sizetype, emitter_.position.strip(emitter_.layout.node(strip).dim).first);
  for (const SlotId id : emitter_.storage.slot_ids())
    if (slot(id).delays() && slot(id).axes[0] == strip)
      append(store(id, size_zero_node, read(slot(id).home)));
}

void Slots::end_strip(NodeId strip, tree count) {
  for (const SlotId id : emitter_.storage.slot_ids())
    if (slot(id).delays() && slot(id).axes[0] == strip)
      write(slot(id).home, load(id, count));
}

} // namespace cleave
