#include "emit/vector_memory.h"

#include "gcc/lanes.h"
#include "model/schedule/turning.h"

namespace cleave {
namespace {

// The address of the MEM_REF REFERENCE, and what GCC's masked accesses take for its alias type and
// its alignment.
std::pair<tree, tree> masked_operands(tree reference, unsigned alignment) {
  return {TREE_OPERAND(reference, 0),
          build_int_cst(TREE_TYPE(TREE_OPERAND(reference, 1)), alignment)};
}

} // namespace

long VectorMemory::bytes_in_part(const Contiguous &place) const {
  return std::min<long>(lane_bytes(), position_.lanes() * int_size_in_bytes(place.type));
}

// Lanes that do not fill a vector are moved as one integer, or as a smaller vector.
tree VectorMemory::part_type(const Contiguous &place) const {
  const long bytes = bytes_in_part(place);
  if (bytes == lane_bytes())
    return lane_vector(place.type);
  if (bytes <= long{sizeof(std::uint64_t)})
    return build_nonstandard_integer_type(bytes * BITS_PER_UNIT, 1);
  return build_vector_type(TREE_TYPE(lane_vector(place.type)),
                           bytes / int_size_in_bytes(place.type));
}

tree VectorMemory::reference(const Contiguous &place, unsigned part) const {
  const long bytes = bytes_in_part(place);
  const long above =
      place.is_reversed ? int_size_in_bytes(place.type) - bytes * (part + 1) : bytes * part;
  return place.reference(build_aligned_type(part_type(place), place.alignment), above);
}

tree VectorMemory::element(const Contiguous &place, unsigned lane) {
  const long above = int_size_in_bytes(place.type) * lane;
  return place.reference(build_aligned_type(TYPE_MAIN_VARIANT(place.type), place.alignment),
                         place.is_reversed ? -above : above);
}

// SOURCE gives the position of each element of the result, in FIRST and SECOND end to end.
tree VectorMemory::permuted(tree first, tree second,
                            const std::function<unsigned(unsigned)> &source) {
  tree type = TREE_TYPE(first);
  const unsigned count = TYPE_VECTOR_SUBPARTS(type).to_constant();
  tree index = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(TREE_TYPE(type))), 1);
  tree_vector_builder selector(build_vector_type(index, count), count, 1);
  for (unsigned i = 0; i < count; i++)
    selector.quick_push(build_int_cst(index, source(i)));
  return builder_.assign(VEC_PERM_EXPR, type, first, second, selector.build());
}

tree VectorMemory::reversed(tree vector) {
  values_.note("vector-reversed");
  const unsigned count = TYPE_VECTOR_SUBPARTS(TREE_TYPE(vector)).to_constant();
  return permuted(vector, vector, [&](unsigned i) { return count - 1 - i; });
}

std::vector<Value> VectorMemory::turned(tree type, unsigned alignment,
                                        const std::function<tree(tree, long)> &row) {
  values_.note("vector-turned");
  tree vector = lane_vector(type);
  const unsigned count = TYPE_VECTOR_SUBPARTS(vector).to_constant();
  const unsigned side = turned_bytes / int_size_in_bytes(type);
  tree piece = build_vector_type(TREE_TYPE(vector), side);
  std::vector<Value> columns(side, {Value::Form::Vectors, type});
  for (unsigned part = 0; part < values_.part_count(type); part++) {
    // Each piece of a vector holds a square of its own.
    std::vector<tree> rows;
    for (unsigned first = 0; first < side; first++) {
      vec<constructor_elt, va_gc> *pieces = nullptr;
      for (unsigned lane = first; lane < count; lane += side)
        CONSTRUCTOR_APPEND_ELT(
            pieces, NULL_TREE,
            builder_.copy(piece, row(build_aligned_type(piece, alignment), part * count + lane)));
      rows.push_back(side == count ? (*pieces)[0].value
                                   : builder_.copy(vector, build_constructor(vector, pieces)));
    }
    // Interleaving the rows that are half a square apart, once for each bit of an index, turns it.
    for (unsigned bit = 1; bit < side; bit *= 2) {
      std::vector<tree> next;
      for (unsigned i = 0; i < side; i++)
        next.push_back(permuted(rows[i / 2], rows[i / 2 + side / 2], [&](unsigned at) {
          return at % 2 * count + at / side * side + i % 2 * side / 2 + at % side / 2;
        }));
      rows = std::move(next);
    }
    for (unsigned i = 0; i < side; i++)
      columns[i].trees.push_back(rows[i]);
  }
  return columns;
}

// A whole vector that repeats PIECE.
tree VectorMemory::filled(const Contiguous &place, tree piece) {
  values_.note("vector-partial");
  const unsigned count = lane_bytes() / bytes_in_part(place);
  tree vector = lane_vector(place.type);
  tree repeated =
      VECTOR_TYPE_P(TREE_TYPE(piece)) ? vector : build_vector_type(TREE_TYPE(piece), count);
  vec<constructor_elt, va_gc> *pieces = nullptr;
  for (unsigned i = 0; i < count; i++)
    CONSTRUCTOR_APPEND_ELT(pieces, NULL_TREE, piece);
  tree whole = builder_.build(VIEW_CONVERT_EXPR, vector,
                              builder_.copy(repeated, build_constructor(repeated, pieces)));
  values_.note_piece(whole, piece);
  return whole;
}

Value VectorMemory::load(const Contiguous &place) {
  if (values_.is_interleaved(place.type))
    return values_.by_lane(
        place.type, [&](unsigned lane) { return builder_.copy(place.type, element(place, lane)); });
  values_.note("vector-access");
  Value value{Value::Form::Vectors, place.type};
  for (unsigned part = 0; part < values_.part_count(place.type); part++) {
    tree vector = builder_.copy(part_type(place), reference(place, part));
    vector = bytes_in_part(place) < lane_bytes() ? filled(place, vector) : vector;
    value.trees.push_back(place.is_reversed ? reversed(vector) : vector);
  }
  return value;
}

std::vector<Write> VectorMemory::store(const Contiguous &place, const Value &value) {
  std::vector<Write> writes;
  if (values_.is_interleaved(place.type)) {
    for (unsigned lane = 0; lane < position_.lanes(); lane++)
      writes.push_back({element(place, lane), values_.lane(value, lane)});
    return writes;
  }
  values_.note("vector-access");
  for (tree vector : values_.vectors(value)) {
    vector = place.is_reversed ? reversed(vector) : vector;
    if (tree piece = part_type(place); bytes_in_part(place) < lane_bytes()) {
      if (!VECTOR_TYPE_P(piece))
        vector =
            builder_.build(VIEW_CONVERT_EXPR,
                           build_vector_type(piece, lane_bytes() / bytes_in_part(place)), vector);
      vector = builder_.copy(
          piece, fold_build3(BIT_FIELD_REF, piece, vector, TYPE_SIZE(piece), bitsize_zero_node));
    }
    writes.push_back({reference(place, writes.size()), vector});
  }
  return writes;
}

bool VectorMemory::can_mask(const Contiguous &place, bool is_load) const {
  return !place.is_reversed && bytes_in_part(place) == lane_bytes() &&
         !values_.is_interleaved(place.type) && has_masked_lanes(place.type, is_load);
}

Value VectorMemory::masked_load(const Contiguous &place, const Value &mask) {
  values_.note("vector-masked-access");
  Value value{Value::Form::Vectors, place.type};
  for (tree part : values_.masks(mask, int_size_in_bytes(place.type))) {
    const auto [address, alias] =
        masked_operands(reference(place, value.trees.size()), place.alignment);
    gcall *call = build_masked_load(address, alias, part, lane_vector(place.type));
    gimple_call_set_lhs(call, value.trees.emplace_back(make_ssa_name(lane_vector(place.type))));
    gimple_call_set_nothrow(call, true);
    builder_.append(call);
  }
  return value;
}

void VectorMemory::masked_store(const Contiguous &place, const Value &value, const Value &mask) {
  values_.note("vector-masked-access");
  const std::vector<tree> masks = values_.masks(mask, int_size_in_bytes(place.type));
  const std::vector<tree> parts = values_.vectors(value);
  for (unsigned part = 0; part < parts.size(); part++) {
    const auto [address, alias] = masked_operands(reference(place, part), place.alignment);
    gcall *call =
        gimple_build_call_internal(IFN_MASK_STORE, 4, address, alias, masks[part], parts[part]);
    gimple_call_set_nothrow(call, true);
    if (tree type = TREE_TYPE(masks[part]); skips_empty_store(type))
      builder_.branch({NE_EXPR, masks[part], build_zero_cst(type), profile_probability::likely()},
                      [&] { builder_.append(call); });
    else
      builder_.append(call);
  }
}

} // namespace cleave
