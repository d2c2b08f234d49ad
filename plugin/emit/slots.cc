#include "emit/slots.h"

#include "gcc/target.h"

namespace cleave {
namespace {

// Truth values are kept as words, since a vector of bytes would force far longer vectors.
tree element_type(tree type) {
  if (TREE_CODE(type) == BOOLEAN_TYPE && TYPE_PRECISION(type) == 1)
    return unsigned_type_node;
  if (INTEGRAL_TYPE_P(type) && !type_has_mode_precision_p(type))
    return build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), TYPE_UNSIGNED(type));
  return type;
}

} // namespace

Slots::Slots(const Lifted &lifted, const Storage &storage, Builder &builder, Position &position)
    : lifted_(lifted), storage_(storage), builder_(builder), position_(position),
      carried_(storage.slots.size()) {
  for (const Storage::Wiring &wiring : storage.wiring)
    if (wiring.variable != none)
      carried_[wiring.variable] = true;
}

Slots::Key Slots::key_of(unsigned slot) {
  Key key{slot, {}};
  for (const Node *tile : storage_.slots[slot].tiles)
    if (tile->unrolled)
      key.second.push_back(position_.counter(tile->loop).copy);
  return key;
}

tree Slots::variable(const Key &key) {
  tree &made = variables_[key];
  if (made)
    return made;
  const Slot &slot = storage_.slots[key.first];
  if (!slot.in_memory()) {
    made = create_tmp_reg(type_of(key.first), "cleave");
  } else {
    unsigned long length = 1;
    for (const Node *tile : slot.tiles)
      length *= tile->unrolled ? 1 : tile->width + slot.delays();
    tree element = element_type(type_of(key.first));
    made = create_tmp_var(build_array_type_nelts(element, length), "cleave_strip");
    if (tree vector = vector_type_for(element))
      SET_DECL_ALIGN(
          made, std::max(DECL_ALIGN(made),
                         std::min<unsigned>(TYPE_ALIGN(vector), MAX_SUPPORTED_STACK_ALIGNMENT)));
  }
  silence_warnings(made);
  return made;
}

// The element for the current iteration, or SHIFT later. The innermost loop's strip is contiguous.
tree Slots::index_of(unsigned slot, long shift) {
  tree index = ssize_int(shift);
  long stride = 1;
  for (const Node *tile : storage_.slots[slot].tiles) {
    if (tile->unrolled)
      continue;
    const Position::Counter &counter = position_.counter(tile->loop);
    tree within = builder_.build(MINUS_EXPR, ssizetype, counter.value, counter.first);
    index = builder_.build(PLUS_EXPR, ssizetype,
                           builder_.build(MULT_EXPR, ssizetype, within, ssize_int(stride)), index);
    stride *= tile->width;
  }
  return index;
}

tree Slots::load(const Key &key, tree index) {
  tree type = type_of(key.first);
  tree stored = element_type(type);
  tree value =
      builder_.copy(stored, build4(ARRAY_REF, stored, variable(key), index, NULL_TREE, NULL_TREE));
  if (stored != type && TYPE_PRECISION(type) == 1 && TREE_CODE(type) == BOOLEAN_TYPE)
    return builder_.build(NE_EXPR, type, value, build_zero_cst(stored));
  return builder_.convert(type, value);
}

void Slots::store(const Key &key, tree index, tree value) {
  tree stored = element_type(type_of(key.first));
  builder_.append(
      gimple_build_assign(build4(ARRAY_REF, stored, variable(key), index, NULL_TREE, NULL_TREE),
                          builder_.convert(stored, value)));
}

tree Slots::read(unsigned slot) {
  const Key key = key_of(slot);
  if (!storage_.slots[slot].in_memory())
    return carried_[slot] ? builder_.copy(type_of(slot), variable(key)) : names_.at(key);
  Pending &element = pending_[key];
  if (!element.value)
    element.value = load(key, index_of(slot, 0));
  return element.value;
}

void Slots::write(unsigned slot, tree value) {
  const Key key = key_of(slot);
  if (storage_.slots[slot].delays())
    store(key, index_of(slot, 1), value);
  else if (storage_.slots[slot].in_memory())
    pending_[key] = {value, true};
  else if (carried_[slot])
    builder_.append(gimple_build_assign(variable(key), value));
  else
    names_[key] = value;
}

void Slots::flush() {
  for (const auto &[key, element] : std::exchange(pending_, {}))
    if (element.dirty)
      store(key, index_of(key.first, 0), element.value);
}

void Slots::begin_strip(const Node &tile) {
  for (unsigned slot = 0; slot < storage_.slots.size(); slot++)
    if (const Slot &it = storage_.slots[slot]; it.delays() && it.tiles[0] == &tile) {
      store({slot, {}}, ssize_int(0), read(it.home));
    }
}

void Slots::end_strip(const Node &tile) {
  const Position::Counter &strip = position_.counter(tile.loop);
  for (unsigned slot = 0; slot < storage_.slots.size(); slot++)
    if (const Slot &it = storage_.slots[slot]; it.delays() && it.tiles[0] == &tile) {
      tree span = builder_.build(MINUS_EXPR, ssizetype, strip.last, strip.first);
      write(it.home, load({slot, {}}, builder_.build(PLUS_EXPR, ssizetype, span, ssize_int(1))));
    }
}

void Slots::release() {
  for (const auto &[key, made] : variables_)
    if (storage_.slots[key.first].in_memory())
      builder_.append(gimple_build_assign(made, end_of_life(TREE_TYPE(made))));
}

} // namespace cleave
