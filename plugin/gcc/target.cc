#include "gcc/target.h"

namespace cleave {
namespace {

bool has_vector_conversion(tree_code code, tree to, tree from) {
  // The vectorizer reaches floating point from narrower integers by way of 32 bits.
  if (TYPE_PRECISION(code == FLOAT_EXPR ? from : to) <= 32)
    return true;
  tree wide_real = vector_type_for(double_type_node);
  tree wide_integer = vector_type_for(code == FLOAT_EXPR ? from : to);
  if (!wide_real || !wide_integer)
    return false;
  return code == FLOAT_EXPR ? converts_vectors(code, wide_real, wide_integer)
                            : converts_vectors(code, wide_integer, wide_real);
}

constexpr bool has_operating_system() {
#if defined TARGET_POSIX_IO
  return true;
#else
  return TARGET_PECOFF;
#endif
}

} // namespace

bool is_freestanding() {
  // The option is not kept for the link, but this one, which it turns off, is.
  bool is_asked = in_lto_p && optimize >= 2 && !flag_tree_loop_distribute_patterns;
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    const cl_decoded_option &option = save_decoded_options[i];
    if (option.opt_index == OPT_ffreestanding || option.opt_index == OPT_fhosted)
      is_asked = (option.opt_index == OPT_ffreestanding) == (option.value != 0);
  }
  return is_asked || !has_operating_system();
}

bool is_microcontroller() { return !has_operating_system() && BITS_PER_WORD <= 32; }

double operation_cycles(rtx_code code, tree type) {
  const machine_mode mode = TYPE_MODE(type);
  if (!SCALAR_INT_MODE_P(mode) && !SCALAR_FLOAT_MODE_P(mode))
    return 1;
  rtx first = gen_raw_REG(mode, LAST_VIRTUAL_REGISTER + 1);
  rtx operation =
      GET_RTX_LENGTH(code) == 1
          ? gen_rtx_fmt_e(code, mode, first)
          : gen_rtx_fmt_ee(code, mode, first, gen_raw_REG(mode, LAST_VIRTUAL_REGISTER + 2));
  return std::max(1.0, set_src_cost(operation, mode, true) / static_cast<double>(COSTS_N_INSNS(1)));
}

bool is_soft_float(tree type) {
  return SCALAR_FLOAT_TYPE_P(type) && !target_supports_op_p(type, PLUS_EXPR, optab_default);
}

tree vector_type_for(tree scalar) {
  if (TREE_CODE(scalar) == BOOLEAN_TYPE)
    scalar = unsigned_type_node;
  if (!INTEGRAL_TYPE_P(scalar) && !POINTER_TYPE_P(scalar) && !SCALAR_FLOAT_TYPE_P(scalar))
    return NULL_TREE;
  tree vector = get_related_vectype_for_scalar_type(VOIDmode, scalar, 0);
  return vector && VECTOR_MODE_P(TYPE_MODE(vector)) && type_has_mode_precision_p(scalar) &&
                 maybe_gt(TYPE_VECTOR_SUBPARTS(vector), 1U)
             ? vector
             : NULL_TREE;
}

bool has_vector_operation(tree_code code, tree type, tree operand, bool uniform, bool literal) {
  tree vector = vector_type_for(type);
  if (!vector || !vector_type_for(operand))
    return false;
  switch (code) {
  CASE_CONVERT:
  case SSA_NAME:
  case VIEW_CONVERT_EXPR:
  case PAREN_EXPR:
  case COND_EXPR:
  case POINTER_PLUS_EXPR:
  // The vectorizer spells these with other operations where it must.
  case ABS_EXPR:
  case ABSU_EXPR:
  case LROTATE_EXPR:
  case RROTATE_EXPR:
    return true;
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
    return has_vector_conversion(code, type, operand);
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    return target_supports_op_p(vector, code, optab_vector) ||
           (uniform && target_supports_op_p(vector, code, optab_scalar));
  case TRUNC_DIV_EXPR:
  case TRUNC_MOD_EXPR:
  case EXACT_DIV_EXPR:
    return (literal && TYPE_PRECISION(type) <= 32) ||
           target_supports_op_p(vector, code, optab_default);
  default:
    return TREE_CODE_CLASS(code) == tcc_comparison ||
           (get_gimple_rhs_class(code) != GIMPLE_SINGLE_RHS &&
            target_supports_op_p(vector, code, optab_default));
  }
}

bool has_vector_call(const gcall *call) {
  const combined_fn function = gimple_call_combined_fn(call);
  tree vector = vector_type_for(TREE_TYPE(gimple_call_lhs(call)));
  if (function == CFN_LAST || !vector)
    return false;
  const internal_fn direct = internal_fn_p(function)
                                 ? as_internal_fn(function)
                                 : associated_internal_fn(gimple_call_fndecl(call));
  if (direct != IFN_LAST && direct_internal_fn_p(direct) &&
      direct_internal_fn(direct).vectorizable &&
      direct_internal_fn_supported_p(direct, tree_pair(vector, vector), OPTIMIZE_FOR_SPEED))
    return true;
  return targetm.vectorize.builtin_vectorized_function(function, vector, vector) != NULL_TREE;
}

bool has_masked_access(tree scalar, bool load) {
  tree vector = vector_type_for(scalar);
  return vector && TREE_CODE(scalar) != BOOLEAN_TYPE &&
         can_vec_mask_load_store_p(TYPE_MODE(vector), TYPE_MODE(truth_type_for(vector)), load);
}

bool may_fuse_multiply_add(tree type) {
  return SCALAR_FLOAT_TYPE_P(type) && flag_fp_contract_mode == FP_CONTRACT_FAST &&
         direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_SPEED);
}

bool has_excess_precision() {
  const flt_eval_method method = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
  return method != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT && method != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16;
}

} // namespace cleave
