#include "gcc/lanes.h"

#include "gcc/target.h"

namespace cleave {
namespace {

using Route = std::vector<ConversionStep>;

unsigned size_of(tree type) { return int_size_in_bytes(type); }

tree integer_of(unsigned bytes, bool is_unsigned) {
  return build_nonstandard_integer_type(bytes * BITS_PER_UNIT, is_unsigned);
}

bool supports(tree vector, tree_code code, optab_subtype subtype = optab_default) {
  return vector && target_supports_op_p(vector, code, subtype);
}

// By constants, which are given as vectors.
bool has_shifts(tree vector) {
  return supports(vector, LSHIFT_EXPR, optab_vector) && supports(vector, RSHIFT_EXPR, optab_vector);
}

tree vector_of(tree element, unsigned bytes) {
  if (bytes <= size_of(element))
    return NULL_TREE;
  tree vector = build_vector_type(element, bytes / size_of(element));
  return VECTOR_MODE_P(TYPE_MODE(vector)) && targetm.vector_mode_supported_p(TYPE_MODE(vector))
             ? vector
             : NULL_TREE;
}

// Builds a route step by step, from the vector that it has reached.
class Router {
public:
  explicit Router(tree from) : now_(lane_vector(from)) {}

  std::optional<Route> result() const { return now_ ? std::optional(route_) : std::nullopt; }

  // Widening extends by the sign of what it widens. Narrowing keeps the low bits.
  void resize_integer(unsigned bytes) {
    while (now_ && size() != bytes) {
      const bool widens = size() < bytes;
      const bool is_unsigned = TYPE_UNSIGNED(now_);
      const tree_code code = widens ? VEC_UNPACK_LO_EXPR : VEC_PACK_TRUNC_EXPR;
      tree element = integer_of(widens ? size() * 2 : size() / 2, is_unsigned);
      arrive(code, lane_vector(element),
             interleaves_lanes() ? has_shifts(widens ? lane_vector(element) : now_)
                                 : supports(now_, code));
    }
  }

  void view_as(tree element) {
    if (now_ && TYPE_UNSIGNED(now_) != TYPE_UNSIGNED(element))
      arrive(VIEW_CONVERT_EXPR, lane_vector(element), true);
  }

  // A step that changes the size of the elements.
  void step(tree_code code, tree element) { arrive(code, lane_vector(element), can(code)); }

  // One that does not.
  void convert(tree_code code, tree element) {
    tree to = lane_vector(element);
    arrive(code, to, now_ && to && converts_vectors(code, to, now_));
  }

  bool can(tree_code code) const { return !interleaves_lanes() && supports(now_, code); }

private:
  unsigned size() const { return size_of(TREE_TYPE(now_)); }

  void arrive(tree_code code, tree vector, bool is_possible) {
    now_ = is_possible ? vector : NULL_TREE;
    route_.push_back({code, now_});
  }

  tree now_; // Null once a step has failed.
  Route route_;
};

constexpr unsigned word = 4; // Bytes of the narrowest integer that is converted to floating point.

std::optional<Route> route_to_real(tree to, tree from) {
  // From a wider integer there would be two roundings.
  if (size_of(from) > size_of(to))
    return std::nullopt;
  Router router(from);
  if (size_of(from) < word) {
    router.resize_integer(word);
    router.view_as(integer_of(word, false));
  }
  const bool is_signed = size_of(from) < word || !TYPE_UNSIGNED(from);
  if (size_of(from) < size_of(to) && size_of(to) > word && is_signed &&
      router.can(VEC_UNPACK_FLOAT_LO_EXPR)) {
    router.step(VEC_UNPACK_FLOAT_LO_EXPR, to);
  } else {
    router.resize_integer(size_of(to));
    router.convert(FLOAT_EXPR, to);
  }
  return router.result();
}

std::optional<Route> route_to_integer(tree to, tree from) {
  // Some targets reach unsigned results by steps that raise exceptions of their own.
  if (size_of(to) > size_of(from) || (TYPE_UNSIGNED(to) && size_of(to) >= word))
    return std::nullopt;
  Router router(from);
  if (size_of(from) > word && size_of(to) <= word)
    router.step(VEC_PACK_FIX_TRUNC_EXPR, integer_of(word, false));
  else
    router.convert(FIX_TRUNC_EXPR, integer_of(size_of(from), false));
  router.resize_integer(size_of(to));
  router.view_as(to);
  return router.result();
}

bool has_comparison(tree_code code, tree operand) {
  if (is_truth(operand))
    return (code == EQ_EXPR || code == NE_EXPR) && has_masks(word);
  tree vector = lane_vector(operand);
  // The vector forms of the unordered comparisons may signal where the scalar ones do not.
  const bool is_ordered = code == LT_EXPR || code == LE_EXPR || code == GT_EXPR ||
                          code == GE_EXPR || code == EQ_EXPR || code == NE_EXPR;
  return vector && is_ordered && has_masks(size_of(operand)) &&
         expand_vec_cmp_expr_p(vector, truth_type_for(vector), code);
}

// Masks that have their carrier's bits can select by bitwise operations.
bool has_select(tree type) {
  return has_masks(size_of(type)) &&
         (selects_by_mask(lane_vector(type)) || !compares_and_selects(mask_carrier(size_of(type))));
}

// With unsafe math a target may take these from an estimate, in vectors only.
bool may_be_estimated(tree type) { return FLOAT_TYPE_P(type) && flag_unsafe_math_optimizations; }

} // namespace

unsigned lane_bytes() {
  // On a big-endian target the halves of a vector change places.
  if (vectorizer_turned_off() || BYTES_BIG_ENDIAN)
    return 0;
  constexpr unsigned beside_scalable = 16;
  const machine_mode preferred = targetm.vectorize.preferred_simd_mode(SImode);
  unsigned bytes = 0;
  if (!GET_MODE_SIZE(preferred).is_constant(&bytes))
    bytes = beside_scalable;
  return VECTOR_MODE_P(preferred) && bytes >= beside_scalable &&
                 vector_of(integer_of(word, false), bytes)
             ? bytes
             : 0;
}

bool interleaves_lanes() {
  tree halves = lane_vector(integer_of(word / 2, false));
  return halves && is_microcontroller() && !supports(halves, VEC_UNPACK_LO_EXPR);
}

bool is_truth(tree type) { return TREE_CODE(type) == BOOLEAN_TYPE && TYPE_PRECISION(type) == 1; }

tree lane_vector(tree scalar) {
  tree element = NULL_TREE;
  if (SCALAR_FLOAT_TYPE_P(scalar))
    element = TYPE_MODE(scalar) == TYPE_MODE(float_type_node)    ? float_type_node
              : TYPE_MODE(scalar) == TYPE_MODE(double_type_node) ? double_type_node
                                                                 : NULL_TREE;
  else if (INTEGRAL_TYPE_P(scalar) && TREE_CODE(scalar) != BOOLEAN_TYPE &&
           type_has_mode_precision_p(scalar) && size_of(scalar) <= sizeof(std::uint64_t))
    element = integer_of(size_of(scalar), TYPE_UNSIGNED(scalar));
  return element ? vector_of(element, lane_bytes()) : NULL_TREE;
}

bool builds_from_single_lanes(tree vector) {
  tree element = TREE_TYPE(vector);
  const machine_mode single = mode_for_vector(SCALAR_TYPE_MODE(element), 1).else_void();
  return INTEGRAL_TYPE_P(element) && int_size_in_bytes(element) < UNITS_PER_WORD &&
         VECTOR_MODE_P(single) && targetm.vector_mode_supported_p(single);
}

tree mask_carrier(unsigned bytes) { return lane_vector(integer_of(bytes, false)); }

bool compares_and_selects(tree carrier) {
  return selects_by_mask(carrier) &&
         expand_vec_cmp_expr_p(carrier, truth_type_for(carrier), NE_EXPR);
}

bool has_masks(unsigned bytes) {
  tree carrier = mask_carrier(bytes);
  // Helium's predicates have a bit for each byte. In a mask that turns out to be constant, GCC sets
  // only the first bit of each element (native_encode_vector_part).
  if (!carrier || GET_MODE_CLASS(TYPE_MODE(truth_type_for(carrier))) == MODE_VECTOR_BOOL)
    return false;
  return (compares_and_selects(carrier) ||
          TYPE_MODE(truth_type_for(carrier)) == TYPE_MODE(carrier)) &&
         conversion_route(TREE_TYPE(carrier), integer_of(word, false)) &&
         conversion_route(integer_of(word, false), TREE_TYPE(carrier));
}

std::optional<Route> conversion_route(tree to, tree from) {
  if (!lane_vector(to) || !lane_vector(from))
    return std::nullopt;
  if (FLOAT_TYPE_P(to) != FLOAT_TYPE_P(from))
    return FLOAT_TYPE_P(to) ? route_to_real(to, from) : route_to_integer(to, from);
  Router router(from);
  if (!FLOAT_TYPE_P(to)) {
    router.resize_integer(size_of(to));
    router.view_as(to);
  } else if (size_of(to) != size_of(from)) {
    router.step(size_of(to) > size_of(from) ? VEC_UNPACK_LO_EXPR : VEC_PACK_TRUNC_EXPR, to);
  }
  return router.result();
}

bool has_lane_operation(tree_code code, tree type, tree operand, bool is_uniform) {
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return is_truth(type) && has_comparison(code, operand);
  if (is_truth(type))
    return is_truth(operand) && has_masks(word) &&
           (code == BIT_AND_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR ||
            code == BIT_NOT_EXPR || code == COND_EXPR || code == SSA_NAME ||
            CONVERT_EXPR_CODE_P(code));
  tree vector = lane_vector(type);
  if (!vector)
    return false;
  switch (code) {
  case SSA_NAME:
  case PAREN_EXPR:
    return true;
  case COND_EXPR:
    return is_truth(operand) && has_select(type);
  case VIEW_CONVERT_EXPR:
    return lane_vector(operand) && size_of(operand) == size_of(type);
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
    if (is_truth(operand))
      return has_select(type) && TYPE_UNSIGNED(operand);
    return conversion_route(type, operand).has_value();
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    return supports(vector, code, optab_vector) ||
           (is_uniform && supports(vector, code, optab_scalar));
  case ABSU_EXPR:
    return supports(lane_vector(operand), ABS_EXPR);
  case RDIV_EXPR:
    return !may_be_estimated(type) && supports(vector, code);
  case PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
  case NEGATE_EXPR:
  case ABS_EXPR:
  case MIN_EXPR:
  case MAX_EXPR:
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
  case BIT_NOT_EXPR:
    return supports(vector, code);
  default:
    return false;
  }
}

internal_fn lane_function(const gcall *call) {
  tree type = TREE_TYPE(gimple_call_lhs(call));
  tree vector = lane_vector(type);
  const combined_fn called = gimple_call_combined_fn(call);
  if (!vector || called == CFN_LAST || !FLOAT_TYPE_P(type))
    return IFN_LAST;
  const internal_fn function = internal_fn_p(called)
                                   ? as_internal_fn(called)
                                   : associated_internal_fn(gimple_call_fndecl(call));
  // These are exact, or correctly rounded, in any form.
  constexpr std::array exact{IFN_SQRT, IFN_FLOOR,     IFN_CEIL,     IFN_TRUNC,
                             IFN_RINT, IFN_NEARBYINT, IFN_COPYSIGN, IFN_FMA};
  return std::count(exact.begin(), exact.end(), function) &&
                 !(function == IFN_SQRT && may_be_estimated(type)) &&
                 direct_internal_fn_supported_p(function, vector, OPTIMIZE_FOR_SPEED)
             ? function
             : IFN_LAST;
}

bool has_masked_lanes(tree scalar, bool is_load) {
  tree vector = lane_vector(scalar);
  return vector && has_masks(size_of(scalar)) &&
         can_vec_mask_load_store_p(TYPE_MODE(vector), TYPE_MODE(truth_type_for(vector)), is_load);
}

bool skips_empty_store(tree mask) {
  return targetm.vectorize.empty_mask_is_expensive(IFN_MASK_STORE) &&
         can_compare_p(NE, TYPE_MODE(mask), ccp_jump);
}

} // namespace cleave
