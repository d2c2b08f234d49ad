// Takes the vectors of a value from one type of element to another.
#include "emit/value.h"

#include "gcc/lanes.h"

namespace cleave {

// PARTS as the vectors TO, whose integers are twice or half as wide. A wide element lies over two
// narrow ones: the first wide parts hold the even ones, and the last the odd.
std::vector<tree> Values::resized_by_shifts(const std::vector<tree> &parts, tree to) {
  tree from = TREE_TYPE(parts[0]);
  const bool widens = elements_of(to) < elements_of(from);
  tree wide = widens ? to : from;
  if (position_.lanes() <= elements_of(wide)) {
    const Value value{Value::Form::Vectors, TREE_TYPE(from), parts};
    return vectors(by_lane(TREE_TYPE(to), [&](unsigned index) {
      return builder_.convert(TREE_TYPE(to), lane(value, index));
    }));
  }
  tree bits = unsigned_type_for(wide);
  const auto as = [&](tree type, tree vector) {
    return builder_.assign(VIEW_CONVERT_EXPR, type, vector);
  };
  const auto shifted = [&](tree_code code, tree type, tree vector) {
    tree half = build_int_cst(TREE_TYPE(type), TYPE_PRECISION(TREE_TYPE(type)) / 2);
    return builder_.assign(code, type, as(type, vector), build_vector_from_val(type, half));
  };
  std::vector<tree> made;
  if (widens) {
    for (const bool is_odd : {false, true})
      for (tree part : parts)
        made.push_back(shifted(RSHIFT_EXPR, to, is_odd ? part : shifted(LSHIFT_EXPR, bits, part)));
    return made;
  }
  for (std::size_t i = 0; i < parts.size() / 2; i++) {
    tree even = shifted(RSHIFT_EXPR, bits, shifted(LSHIFT_EXPR, bits, parts[i]));
    tree odd = shifted(LSHIFT_EXPR, bits, parts[parts.size() / 2 + i]);
    made.push_back(as(to, builder_.assign(BIT_IOR_EXPR, bits, even, odd)));
  }
  return made;
}

// The vector TO with the integers FROM of PART, if the target can extend them as it loads them;
// otherwise null.
tree Values::widened_at_once(tree part, tree from, tree to) {
  const auto piece = pieces_.find(part);
  if (piece == pieces_.end() || !INTEGRAL_TYPE_P(from) || elements_of(to) != position_.lanes())
    return NULL_TREE;
  tree narrow = build_vector_type(TREE_TYPE(lane_vector(from)), position_.lanes());
  if (!VECTOR_MODE_P(TYPE_MODE(narrow)) || !converts_vectors(NOP_EXPR, to, narrow))
    return NULL_TREE;
  return builder_.assign(NOP_EXPR, to, builder_.build(VIEW_CONVERT_EXPR, narrow, piece->second));
}

std::vector<tree> Values::converted(std::vector<tree> parts, tree from, tree to) {
  std::vector<ConversionStep> route = *conversion_route(to, from);
  const auto rest = std::find_if(route.begin(), route.end(), [](const ConversionStep &it) {
    return it.code != VEC_UNPACK_LO_EXPR;
  });
  if (rest != route.begin())
    if (tree wide = widened_at_once(parts[0], from, std::prev(rest)->vector)) {
      parts = {wide};
      route.erase(route.begin(), rest);
    }
  for (const auto &[code, vector] : route) {
    const bool unpacks = code == VEC_UNPACK_LO_EXPR || code == VEC_UNPACK_FLOAT_LO_EXPR;
    const bool packs = code == VEC_PACK_TRUNC_EXPR || code == VEC_PACK_FIX_TRUNC_EXPR;
    if ((unpacks || packs) && interleaves_lanes()) {
      parts = resized_by_shifts(parts, vector);
      continue;
    }
    const tree_code high =
        code == VEC_UNPACK_LO_EXPR ? VEC_UNPACK_HI_EXPR : VEC_UNPACK_FLOAT_HI_EXPR;
    std::vector<tree> next;
    for (unsigned i = 0; i < part_count(TREE_TYPE(vector)); i++)
      if (unpacks)
        next.push_back(builder_.assign(i % 2 ? high : code, vector, parts[i / 2]));
      else if (packs)
        next.push_back(builder_.assign(code, vector, parts[std::size_t{2} * i],
                                       parts[(2 * i + 1) % parts.size()]));
      else
        next.push_back(builder_.assign(code, vector, parts[i]));
    parts = std::move(next);
  }
  return parts;
}

} // namespace cleave
