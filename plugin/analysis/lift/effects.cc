#include "analysis/lift/effects.h"

#include "gcc/blocks.h"

namespace cleave {
namespace {

// The call that is all that BLOCK does, or null.
gcall *sole_call(basic_block block) {
  gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
  return first && first == last_statement(block) && single_pred_p(block) && single_succ_p(block)
             ? dyn_cast<gcall *>(first)
             : nullptr;
}

// Whether TEST, which may be null, is GCC's test that the argument of a root is not negative.
bool is_domain_test(const gcond *test) {
  return test && gimple_cond_code(test) == UNGE_EXPR && real_zerop(gimple_cond_rhs(test));
}

bool is_square_root(const gcall *call) {
  const combined_fn called = gimple_call_combined_fn(call);
  return gimple_call_lhs(call) && (called == CFN_SQRT || called == CFN_BUILT_IN_SQRT ||
                                   called == CFN_BUILT_IN_SQRTF || called == CFN_BUILT_IN_SQRTL);
}

} // namespace

std::vector<gimple *> accesses_in(const Region &region) {
  std::vector<gimple *> accesses;
  for (basic_block block : region.blocks)
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (is_access(gsi_stmt(it)))
        accesses.push_back(gsi_stmt(it));
  return accesses;
}

ErrnoValues errno_values(const gimple *stmt) {
  if (!gimple_call_builtin_p(stmt, BUILT_IN_NORMAL) || !gimple_vdef(stmt) ||
      (gimple_call_lhs(stmt) && TREE_CODE(gimple_call_lhs(stmt)) != SSA_NAME))
    return ErrnoValues::None;
  // clang-format off
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(stmt))) {
  CASE_FLT_FN(BUILT_IN_ACOS):
  CASE_FLT_FN(BUILT_IN_ACOSH):
  CASE_FLT_FN(BUILT_IN_ASIN):
  CASE_FLT_FN(BUILT_IN_FMOD):
  CASE_FLT_FN(BUILT_IN_REMAINDER):
  CASE_FLT_FN(BUILT_IN_SQRT):
    return ErrnoValues::Domain;
  CASE_FLT_FN(BUILT_IN_COSH):
  CASE_FLT_FN(BUILT_IN_ERFC):
  CASE_FLT_FN(BUILT_IN_EXP):
  CASE_FLT_FN(BUILT_IN_EXP10):
  CASE_FLT_FN(BUILT_IN_EXP2):
  CASE_FLT_FN(BUILT_IN_EXPM1):
  CASE_FLT_FN(BUILT_IN_FDIM):
  CASE_FLT_FN(BUILT_IN_HYPOT):
  CASE_FLT_FN(BUILT_IN_LDEXP):
  CASE_FLT_FN(BUILT_IN_SCALBN):
  CASE_FLT_FN(BUILT_IN_SINH):
    return ErrnoValues::Range;
  CASE_FLT_FN(BUILT_IN_ATAN2):
  CASE_FLT_FN(BUILT_IN_ATANH):
  CASE_FLT_FN(BUILT_IN_LLRINT):
  CASE_FLT_FN(BUILT_IN_LLROUND):
  CASE_FLT_FN(BUILT_IN_LOG):
  CASE_FLT_FN(BUILT_IN_LOG10):
  CASE_FLT_FN(BUILT_IN_LOG1P):
  CASE_FLT_FN(BUILT_IN_LOG2):
  CASE_FLT_FN(BUILT_IN_LRINT):
  CASE_FLT_FN(BUILT_IN_LROUND):
  CASE_FLT_FN(BUILT_IN_POW):
  CASE_FLT_FN(BUILT_IN_TGAMMA):
    return ErrnoValues::Either;
  default:
    return ErrnoValues::None;
  }
  // clang-format on
}

bool is_pure_call(const gimple *stmt) {
  const auto *call = dyn_cast<const gcall *>(stmt);
  if (!call || gimple_call_internal_p(call) || gimple_call_chain(call) || gimple_vdef(call) ||
      !gimple_call_lhs(call))
    return false;
  const int flags = gimple_call_flags(call);
  return (flags & ECF_PURE) && !(flags & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN));
}

bool is_sanitizer_check(const gimple *stmt) {
  if (!is_gimple_call(stmt) || !gimple_call_internal_p(stmt))
    return false;
  const internal_fn called = gimple_call_internal_fn(stmt);
  return called == IFN_UBSAN_BOUNDS || called == IFN_UBSAN_NULL || called == IFN_UBSAN_PTR ||
         called == IFN_UBSAN_OBJECT_SIZE || called == IFN_UBSAN_CHECK_ADD ||
         called == IFN_UBSAN_CHECK_SUB || called == IFN_UBSAN_CHECK_MUL;
}

tree_code checked_code(const gimple *check) {
  if (gimple_call_internal_p(check, IFN_UBSAN_CHECK_MUL))
    return MULT_EXPR;
  return gimple_call_internal_p(check, IFN_UBSAN_CHECK_ADD) ? PLUS_EXPR : MINUS_EXPR;
}

bool is_report(basic_block block) {
  if (!(flag_sanitize & (SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT)) ||
      !single_pred_p(block) || !test_ending(single_pred(block)))
    return false;
  for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
    if (tree callee = is_gimple_call(gsi_stmt(it)) ? gimple_call_fndecl(gsi_stmt(it)) : NULL_TREE;
        callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
        DECL_FUNCTION_CODE(callee) >= BUILT_IN_UBSAN_HANDLE_DIVREM_OVERFLOW &&
        DECL_FUNCTION_CODE(callee) <= BUILT_IN_UBSAN_HANDLE_INVALID_BUILTIN)
      return true;
  return false;
}

bool is_needless_domain_test(const gcond *test) {
  return is_domain_test(test) && tree_expr_nonnegative_p(gimple_cond_lhs(test));
}

std::optional<SquareRoot> square_root_after(basic_block block) {
  const gcond *test = test_ending(block);
  if (!is_domain_test(test) || !HONOR_NANS(gimple_cond_lhs(test)))
    return std::nullopt;
  edge in_domain = nullptr;
  edge negative = nullptr;
  extract_true_false_edges_from_block(block, &in_domain, &negative);
  const SquareRoot root{sole_call(in_domain->dest), sole_call(negative->dest)};
  for (const gcall *call : {root.instruction, root.library})
    if (!call || !is_square_root(call) || gimple_call_arg(call, 0) != gimple_cond_lhs(test))
      return std::nullopt;
  if (!gimple_call_internal_p(root.instruction) || !sets_only_errno(root.library) ||
      single_succ(in_domain->dest) != single_succ(negative->dest))
    return std::nullopt;
  return root;
}

} // namespace cleave
