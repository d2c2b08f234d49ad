#include "gcc/emulation.h"

namespace cleave {

#ifdef TARGET_SSE4_1

namespace {

// Counted in GCC 12's output, with the copies that instructions of two operands need.
constexpr double product = 8;
constexpr double choice = 3, extreme = 4, long_shift = 4;
constexpr double signed_widening = 2, narrowing_to_halves = 4, narrowing_to_bytes = 2;

double conversion(tree type, tree operand) {
  const HOST_WIDE_INT to = int_size_in_bytes(type);
  const HOST_WIDE_INT from = int_size_in_bytes(operand);
  if (TARGET_SSE4_1 || !INTEGRAL_TYPE_P(operand) || to == from)
    return 1;
  if (to > from)
    return TYPE_UNSIGNED(operand) ? 1 : signed_widening;
  return to > 2 ? 1 : from > 2 ? narrowing_to_halves : narrowing_to_bytes;
}

} // namespace

double vector_instructions(tree_code code, tree type, tree operand) {
  if (code == COND_EXPR)
    return TARGET_SSE4_1 ? 1 : choice;
  if (!INTEGRAL_TYPE_P(type) || TREE_CODE(type) == BOOLEAN_TYPE)
    return 1;
  const HOST_WIDE_INT bytes = int_size_in_bytes(type);
  switch (code) {
  CASE_CONVERT:
    return conversion(type, operand);
  case MULT_EXPR:
    return bytes == 2 || (bytes == 4 && TARGET_SSE4_1) || (bytes > 4 && TARGET_AVX512DQ) ? 1
                                                                                         : product;
  case MIN_EXPR:
  case MAX_EXPR:
    if (bytes > 4)
      return TARGET_AVX512VL ? 1 : extreme;
    return TARGET_SSE4_1 || bytes == (TYPE_UNSIGNED(type) ? 1 : 2) ? 1 : extreme;
  case RSHIFT_EXPR:
    return bytes > 4 && !TYPE_UNSIGNED(type) && !TARGET_AVX512VL ? long_shift : 1;
  default:
    return 1;
  }
}

#else

double vector_instructions(tree_code, tree, tree) { return 1; }

#endif

} // namespace cleave
