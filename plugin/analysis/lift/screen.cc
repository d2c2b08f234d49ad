#include "analysis/lift/screen.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"
#include "gcc/blocks.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "gcc/target.h"

namespace cleave {
namespace {

Refusal past_limit(Limit limit, const std::string &what) {
  return Refusal{"past-limit", "it has more than " + std::to_string(limit_of(limit)) + " " + what +
                                   " (limit " + limit_name(limit) + ")"};
}

struct Size {
  unsigned loops = 0, depth = 0, statements = 0, accesses = 0;
};

MaybeRefusal screen_size(const Size &size) {
  if (size.depth > limit_of(Limit::NestDepth))
    return past_limit(Limit::NestDepth, "levels of loops");
  if (size.loops > most_loops)
    return Refusal{"too-large", "it has more than " + counted(most_loops, "loop")};
  if (size.accesses > limit_of(Limit::LoopAccesses))
    return past_limit(Limit::LoopAccesses, "memory accesses");
  if (size.statements > limit_of(Limit::LoopStatements))
    return past_limit(Limit::LoopStatements, "statements");
  return std::nullopt;
}

MaybeRefusal screen_loop(const class loop *loop, unsigned depth, Size &size) {
  size.loops++;
  size.depth = std::max(size.depth, depth);
  // `ivdep` and DO CONCURRENT only permit. Nothing is deduced from them, or claimed of new loops.
  if (loop->simduid || loop->force_vectorize || loop->dont_vectorize || loop->unroll ||
      loop->in_oacc_kernels_region)
    return Refusal{"has-pragma", "a pragma already says how to compile it"};
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (MaybeRefusal refusal = screen_loop(inner, depth + 1, size))
      return refusal;
  return std::nullopt;
}

// Whether GCC may unroll a loop around CALL completely, and so make an argument a constant.
bool unrolling_may_fix_argument(const gcall *call) {
  bool varies = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    varies |= TREE_CODE(gimple_call_arg(call, i)) == SSA_NAME &&
              INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)));
  for (class loop *loop = gimple_bb(call)->loop_father; varies && loop_outer(loop);
       loop = loop_outer(loop))
    if (const HOST_WIDE_INT most = max_loop_iterations_int(loop);
        loop->unroll || (most >= 0 && most <= param_max_completely_peel_times))
      return true;
  return false;
}

MaybeRefusal screen_callee(const gcall *call, tree callee) {
  const auto name = [&] { return "'" + tree_text(callee) + "'" + at_line(call); };
  // A clone need not round as the function does, so neither a new use of it nor a lost one is safe.
  if (lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)))
    return Refusal{"simd-clone", name() + " has a SIMD clone, whose results may differ"};
  if (fndecl_built_in_p(callee, BUILT_IN_MD) && unrolling_may_fix_argument(call))
    return Refusal{"builtin-needs-literal",
                   name() + " may need the constant that unrolling would give it"};
  return std::nullopt;
}

MaybeRefusal screen_call(const gcall *call) {
  if (gimple_call_builtin_p(call, BUILT_IN_STACK_SAVE) ||
      gimple_call_builtin_p(call, BUILT_IN_STACK_RESTORE) ||
      gimple_call_builtin_p(call, BUILT_IN_ALLOCA_WITH_ALIGN))
    return Refusal{"variable-length-array", "it declares an array of variable length"};
  tree callee = gimple_call_fndecl(call);
  const int flags = gimple_call_flags(call);
  bool plain = (flags & ECF_CONST) && !(flags & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN)) &&
               !gimple_vuse(call) && !gimple_call_chain(call);
  if (gimple_call_internal_p(call))
    plain &= direct_internal_fn_p(gimple_call_internal_fn(call));
  if (plain || sets_only_errno(call) || is_pure_call(call))
    return callee ? screen_callee(call, callee) : std::nullopt;
  return Refusal{"call-has-effects", "the call" +
                                         (callee ? " to '" + tree_text(callee) + "'" : "") +
                                         at_line(call) + " may use memory or have other effects"};
}

MaybeRefusal screen_arithmetic(const gimple *stmt, tree type) {
  if (FLOAT_TYPE_P(type) && (flag_rounding_math || flag_signaling_nans))
    return Refusal{
        "strict-arithmetic",
        "-frounding-math and -fsignaling-nans fix the order of floating-point operations"};
  if (FLOAT_TYPE_P(type) && has_excess_precision())
    return Refusal{"excess-precision",
                   "storing a floating-point value in a buffer would round it on this target"};
  if (ANY_INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_TRAPS(type))
    return Refusal{"strict-arithmetic",
                   "-ftrapv makes the arithmetic" + at_line(stmt) + " trap in a fixed order"};
  if (!is_gimple_reg_type(type))
    return Refusal{"aggregate-copy", "the statement" + at_line(stmt) + " copies a whole aggregate"};
  if (!tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) || variably_modified_type_p(type, NULL_TREE))
    return POINTER_TYPE_P(type)
               ? MaybeRefusal()
               : Refusal{"aggregate-copy", "the value" + at_line(stmt) + " has no fixed size"};
  return std::nullopt;
}

// Whether GCC vectorizes floating point, unasked, for a unit that takes subnormals as zero.
bool vector_unit_flushes() {
#if defined TARGET_HAVE_MVE_FLOAT
  return TARGET_HAVE_MVE_FLOAT;
#elif defined TARGET_ALTIVEC
  return TARGET_ALTIVEC && !TARGET_VSX;
#else
  return false;
#endif
}

// Whether STMT could have other bits in a vector than in a scalar. Copies keep theirs.
bool may_flush_subnormals(const gimple *stmt) {
  if (!vector_unit_flushes() || flag_unsafe_math_optimizations || gimple_assign_single_p(stmt) ||
      (vectorizer_turned_off() && !flag_tree_slp_vectorize))
    return false;
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
    if (tree operand = gimple_op(stmt, i); operand && TREE_CODE(operand) == SSA_NAME) {
      tree type = TREE_TYPE(operand);
      type = TREE_CODE(type) == COMPLEX_TYPE ? TREE_TYPE(type) : type;
      if (SCALAR_FLOAT_TYPE_P(type) && vector_type_for(type))
        return true;
    }
  return false;
}

// An address in another space says nothing of overlap, and GCC's gathers lose the space.
bool is_in_named_address_space(tree reference) {
  tree base = get_base_address(reference);
  return !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(reference))) ||
         !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) ||
         (TREE_CODE(base) == MEM_REF &&
          !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(TREE_OPERAND(base, 0))))));
}

// GCC 12's dependence analysis crashes on such an access. A check in its loop keeps that analysis
// away, and a new version would have none.
bool has_scalable_offset(tree reference) {
  tree base = get_base_address(reference);
  return TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 1)) != INTEGER_CST;
}

MaybeRefusal screen_statement(gimple *stmt) {
  if (gimple_code(stmt) == GIMPLE_ASM)
    return Refusal{"volatile-or-asm", "the asm statement" + at_line(stmt) + " must keep its order"};
  if (gimple_code(stmt) == GIMPLE_SWITCH)
    return Refusal{"has-switch", "it has a switch" + at_line(stmt)};
  if (!is_gimple_assign(stmt) && !is_gimple_call(stmt) && gimple_code(stmt) != GIMPLE_COND)
    return Refusal{"irregular-control-flow",
                   "the statement" + at_line(stmt) + " is of a kind that cannot be moved"};
  if (const auto *call = dyn_cast<gcall *>(stmt))
    if (MaybeRefusal refusal = screen_call(call))
      return refusal;
  if (gimple_has_volatile_ops(stmt))
    return Refusal{"volatile-or-asm",
                   "the volatile access" + at_line(stmt) + " must keep its order"};
  if (stmt_could_throw_p(cfun, stmt))
    return Refusal{"irregular-control-flow", "the statement" + at_line(stmt) + " can throw"};
  if (stmt_references_abnormal_ssa_name(stmt))
    return Refusal{"irregular-control-flow",
                   "a value" + at_line(stmt) + " is live across setjmp or a computed goto"};
  if (is_access(stmt) && is_in_named_address_space(reference_of(stmt)))
    return Refusal{"address-space", "the access" + at_line(stmt) + " is to a named address space"};
  if (is_access(stmt) && has_scalable_offset(reference_of(stmt)))
    return Refusal{"scalable-offset",
                   "the access" + at_line(stmt) + " depends on the length of the target's vectors"};
  if (may_flush_subnormals(stmt))
    return Refusal{"flushes-subnormals",
                   "a vector would flush subnormal numbers in the operation" + at_line(stmt)};
  if (is_gimple_call(stmt))
    for (unsigned i = 0; i < gimple_call_num_args(stmt); i++)
      if (!is_gimple_val(gimple_call_arg(stmt, i)))
        return Refusal{"aggregate-copy",
                       "the statement" + at_line(stmt) + " copies a whole aggregate"};
  tree result = gimple_get_lhs(stmt);
  return result ? screen_arithmetic(stmt, TREE_TYPE(result)) : std::nullopt;
}

bool has_irregular_edge(basic_block block) {
  for (edge out : block->succs)
    if (out->flags & EDGE_COMPLEX)
      return true;
  for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(gimple_phi_result(it.phi())))
      return true;
  return block->flags & BB_IRREDUCIBLE_LOOP;
}

void add_body(std::vector<basic_block> &blocks, const class loop *loop) {
  const std::vector<basic_block> body = blocks_of(loop);
  blocks.insert(blocks.end(), body.begin(), body.end());
}

} // namespace

Result<std::vector<gimple *>> screen(const Region &region, bool remove_checks) {
  Size size;
  if (MaybeRefusal refusal = screen_loop(region.root, 1, size))
    return *refusal;
  std::vector<basic_block> blocks;
  add_body(blocks, region.root);
  for (const Sequel &sequel : region.sequels) {
    if (MaybeRefusal refusal = screen_loop(sequel.loop, 1, size))
      return *refusal;
    for (std::size_t i = 1; i < sequel.way.size(); i++)
      blocks.push_back(sequel.way[i]->src);
    add_body(blocks, sequel.loop);
  }
  std::vector<gimple *> stores;
  for (basic_block block : blocks) {
    if (remove_checks && is_report(block) && !has_irregular_edge(block))
      continue;
    for (auto it = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(it);
         gsi_next_nondebug(&it)) {
      gimple *stmt = gsi_stmt(it);
      // Without its clobber a variable only lives longer.
      if (gimple_clobber_p(stmt) || gimple_nop_p(stmt) || gimple_code(stmt) == GIMPLE_PREDICT)
        continue;
      size.statements++;
      if (is_sanitizer_check(stmt)) {
        if (!remove_checks)
          return Refusal{"checks-kept", "the check" + at_line(stmt) + " can end it early"};
        continue;
      }
      if (MaybeRefusal refusal = screen_statement(stmt))
        return *refusal;
      size.accesses += gimple_vuse(stmt) != NULL_TREE;
      if (gimple_vdef(stmt))
        stores.push_back(stmt);
    }
    if (has_irregular_edge(block))
      return Refusal{"irregular-control-flow",
                     "control can enter or leave it by a goto, setjmp or exception"};
  }
  // Last, so that a limit is named only where raising it could help.
  if (MaybeRefusal refusal = screen_size(size))
    return *refusal;
  return stores;
}

} // namespace cleave
