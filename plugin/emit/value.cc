#include "emit/value.h"

#include "gcc/lanes.h"

namespace cleave {
namespace {

bool is_loaded(tree value) {
  return TREE_CODE(value) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(value));
}

} // namespace

unsigned Values::part_count(tree type) const {
  return std::max<unsigned>(1, position_.lanes() * int_size_in_bytes(type) / lane_bytes());
}

bool Values::is_interleaved(tree type) const { return part_count(type) > 1 && interleaves_lanes(); }

unsigned Values::lane_at(tree vector, unsigned part, unsigned index) const {
  if (is_interleaved(TREE_TYPE(vector)))
    return index * part_count(TREE_TYPE(vector)) + part;
  return (part * elements_of(vector) + index) % position_.lanes();
}

// -1 in the lanes where the masks of VALUE are true, and 0 in the others.
std::vector<tree> Values::as_integers(const Value &value) {
  tree carrier = mask_carrier(value.mask_bytes);
  return vectors_.get({value.trees, carrier}, [&] {
    std::vector<tree> parts;
    for (tree mask : value.trees)
      parts.push_back(compares_and_selects(carrier)
                          ? builder_.assign(VEC_COND_EXPR, carrier, mask,
                                            build_minus_one_cst(carrier), build_zero_cst(carrier))
                          : builder_.assign(VIEW_CONVERT_EXPR, carrier, mask));
    return parts;
  });
}

tree Values::lane(const Value &value, unsigned index) {
  if (value.form != Value::Form::Vectors)
    return value.trees[value.is_uniform() ? 0 : index];
  const std::vector<tree> parts = value.mask_bytes ? as_integers(value) : value.trees;
  const unsigned count = elements_of(TREE_TYPE(parts[0]));
  tree element = TREE_TYPE(TREE_TYPE(parts[0]));
  const bool in_turn = is_interleaved(element);
  tree part = parts[in_turn ? index % parts.size() : index / count];
  const unsigned place = in_turn ? index / parts.size() : index % count;
  tree scalar = lanes_.get({part, place}, [&] {
    const unsigned long bits = tree_to_uhwi(TYPE_SIZE(element));
    return builder_.copy(element, fold_build3(BIT_FIELD_REF, element, part, TYPE_SIZE(element),
                                              bitsize_int(bits * place)));
  });
  return value.mask_bytes ? builder_.build(NE_EXPR, value.type, scalar, build_zero_cst(element))
                          : builder_.convert(value.type, scalar);
}

tree Values::any(const Value &value) {
  std::vector<tree> parts = value.mask_bytes ? as_integers(value) : value.trees;
  const auto merged = [&] {
    return std::accumulate(parts.begin() + 1, parts.end(), parts[0], [&](tree a, tree b) {
      return builder_.assign(BIT_IOR_EXPR, TREE_TYPE(a), a, b);
    });
  };
  tree all = merged();
  if (!value.mask_bytes)
    return all;
  tree word = build_nonstandard_integer_type(BITS_PER_WORD, 1);
  all = builder_.assign(VIEW_CONVERT_EXPR, build_vector_type(word, lane_bytes() / UNITS_PER_WORD),
                        all);
  parts.clear();
  for (unsigned long bit = 0; bit < lane_bytes() * BITS_PER_UNIT; bit += BITS_PER_WORD)
    parts.push_back(
        builder_.copy(word, build3(BIT_FIELD_REF, word, all, TYPE_SIZE(word), bitsize_int(bit))));
  return merged();
}

tree Values::splat(tree vector, tree scalar) {
  const auto make = [&] {
    tree all = build_vector_from_val(vector, builder_.convert(TREE_TYPE(vector), scalar));
    return std::vector{TREE_CODE(all) == VECTOR_CST ? all : builder_.copy(vector, all)};
  };
  return vectors_.get({{scalar}, vector}, [&] {
    return position_.is_invariant(scalar) ? position_.ahead(make) : make();
  })[0];
}

tree Values::constructed(tree vector, const std::vector<tree> &scalars, unsigned part) {
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (unsigned i = 0; i < elements_of(vector); i++) {
    tree scalar = builder_.convert(TREE_TYPE(vector), scalars[lane_at(vector, part, i)]);
    if (i == 0 && builds_from_single_lanes(vector) && is_loaded(scalar))
      scalar = builder_.opaque(scalar);
    CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, scalar);
  }
  tree all = build_constructor(vector, elements);
  const bool is_literal =
      std::all_of(scalars.begin(), scalars.end(), [](tree it) { return CONSTANT_CLASS_P(it); });
  return is_literal ? build_vector_from_ctor(vector, elements) : builder_.copy(vector, all);
}

std::vector<tree> Values::vectors(const Value &value) {
  if (value.form == Value::Form::Vectors)
    return value.trees;
  tree vector = lane_vector(value.type);
  if (value.is_uniform())
    return std::vector<tree>(part_count(value.type), splat(vector, value.trees[0]));
  return vectors_.get({value.trees, vector}, [&] {
    std::vector<tree> parts;
    for (unsigned part = 0; part < part_count(value.type); part++)
      parts.push_back(constructed(vector, value.trees, part));
    return parts;
  });
}

std::vector<tree> Values::masks(const Value &value, unsigned bytes) {
  if (value.mask_bytes == bytes)
    return value.trees;
  tree carrier = mask_carrier(bytes);
  tree element = TREE_TYPE(carrier);
  const bool compares = compares_and_selects(carrier);
  std::vector<tree> parts;
  if (value.mask_bytes) {
    // Every size of mask has a route to and from that of a word.
    tree word = TREE_TYPE(mask_carrier(sizeof(std::int32_t)));
    parts =
        converted(converted(as_integers(value), TREE_TYPE(mask_carrier(value.mask_bytes)), word),
                  word, element);
  } else {
    Value numbers{value.form, element};
    for (tree truth : value.trees) {
      tree number = builder_.convert(element, truth);
      numbers.trees.push_back(compares ? number : builder_.build(NEGATE_EXPR, element, number));
    }
    parts = vectors(numbers);
  }
  for (tree &part : parts)
    part = compares
               ? builder_.assign(NE_EXPR, truth_type_for(carrier), part, build_zero_cst(carrier))
               : builder_.assign(VIEW_CONVERT_EXPR, truth_type_for(carrier), part);
  return parts;
}

Value Values::by_lane(tree type, const std::function<tree(unsigned)> &make) {
  Value made{Value::Form::Scalars, type};
  for (unsigned index = 0; index < position_.lanes(); index++)
    if (tree scalar = make(index))
      made.trees.push_back(scalar);
  return made;
}

std::vector<Value> Values::only_if(tree condition, double likelihood,
                                   const std::function<std::vector<Value>()> &make) {
  constexpr int percent = 100;
  constexpr double least = 0.05;
  const long share = std::lround(std::clamp(likelihood, least, 1 - least) * percent);
  std::vector<Value> made;
  const auto [taken, skipped] =
      builder_.branch({NE_EXPR, condition, build_zero_cst(TREE_TYPE(condition)),
                       profile_probability::guessed_always().apply_scale(share, percent)},
                      [&] { position_.conditionally([&] { made = make(); }); });
  // Copies that had one value inside have one outside.
  std::map<tree, tree> joined;
  for (Value &value : made)
    for (tree &it : value.trees) {
      tree &result = joined[it];
      if (!result) {
        tree type = value.form == Value::Form::Vectors ? TREE_TYPE(it) : value.type;
        gphi *phi = create_phi_node(make_ssa_name(type), builder_.block());
        add_phi_arg(phi, unshare_expr(it), taken, UNKNOWN_LOCATION);
        add_phi_arg(phi, build_zero_cst(type), skipped, UNKNOWN_LOCATION);
        result = gimple_phi_result(phi);
      }
      it = result;
    }
  return made;
}

Cell::Cell(tree type, bool has_lanes, const Position &position, const Values &values) {
  tree vector = has_lanes ? lane_vector(type) : NULL_TREE;
  variables_ = {vector      ? Value::Form::Vectors
                : has_lanes ? Value::Form::Scalars
                            : Value::Form::Uniform,
                type};
  const unsigned count = vector ? values.part_count(type) : has_lanes ? position.lanes() : 1;
  for (unsigned i = 0; i < count; i++)
    silence_warnings(
        variables_.trees.emplace_back(create_tmp_reg(vector ? vector : type, "cleave")));
}

Value Cell::read(Builder &builder) const {
  Value value = variables_;
  for (tree &it : value.trees)
    it = builder.copy(TREE_TYPE(it), it);
  return value;
}

void Cell::write(const Value &value, Builder &builder, Values &values) const {
  const bool in_vectors = variables_.form == Value::Form::Vectors;
  const std::vector<tree> parts = in_vectors ? values.vectors(value) : std::vector<tree>{};
  for (unsigned i = 0; i < variables_.trees.size(); i++)
    builder.append(gimple_build_assign(
        variables_.trees[i], unshare_expr(in_vectors ? parts[i] : values.lane(value, i))));
}

} // namespace cleave
