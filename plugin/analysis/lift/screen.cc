#include "analysis/lift/screen.h"

#include "gcc/options.h"
#include "gcc/remarks.h"
#include "gcc/target.h"

namespace cleave {
namespace {

Refusal past_limit(Limit limit, const std::string &what) {
  return {"it has more than " + std::to_string(limit_of(limit)) + " " + what + " (limit " +
          limit_name(limit) + ")"};
}

struct Size {
  unsigned loops = 0, depth = 0, statements = 0, accesses = 0;
};

MaybeRefusal screen_size(const Size &size) {
  if (size.depth > limit_of(Limit::NestDepth))
    return past_limit(Limit::NestDepth, "levels of loops");
  if (size.loops > most_loops)
    return Refusal{"it has more than " + counted(most_loops, "loop")};
  if (size.accesses > limit_of(Limit::LoopAccesses))
    return past_limit(Limit::LoopAccesses, "memory accesses");
  if (size.statements > limit_of(Limit::LoopStatements))
    return past_limit(Limit::LoopStatements, "statements");
  return std::nullopt;
}

MaybeRefusal screen_loop(const class loop *loop, unsigned depth, Size &size) {
  size.loops++;
  size.depth = std::max(size.depth, depth);
  if (loop->safelen || loop->simduid || loop->force_vectorize || loop->dont_vectorize ||
      loop->unroll || loop->in_oacc_kernels_region)
    return Refusal{"a pragma already says how to compile it"};
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (MaybeRefusal refusal = screen_loop(inner, depth + 1, size))
      return refusal;
  return std::nullopt;
}

MaybeRefusal screen_call(const gcall *call) {
  const int flags = gimple_call_flags(call);
  bool plain = (flags & ECF_CONST) && !(flags & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN)) &&
               !gimple_vuse(call) && !gimple_call_chain(call);
  if (gimple_call_internal_p(call))
    plain &= direct_internal_fn_p(gimple_call_internal_fn(call));
  if (plain)
    return std::nullopt;
  tree callee = gimple_call_fndecl(call);
  return Refusal{"the call" + (callee ? " to '" + tree_text(callee) + "'" : "") + at_line(call) +
                 " may use memory or have other effects"};
}

MaybeRefusal screen_arithmetic(const gimple *stmt, tree type) {
  if (FLOAT_TYPE_P(type) && (flag_rounding_math || flag_signaling_nans))
    return Refusal{
        "-frounding-math and -fsignaling-nans fix the order of floating-point operations"};
  if (FLOAT_TYPE_P(type) && has_excess_precision())
    return Refusal{"storing a floating-point value in a buffer would round it on this target"};
  if (ANY_INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_TRAPS(type))
    return Refusal{"-ftrapv makes the arithmetic" + at_line(stmt) + " trap in a fixed order"};
  if (!is_gimple_reg_type(type))
    return Refusal{"the statement" + at_line(stmt) + " copies a whole aggregate"};
  if (!tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) || variably_modified_type_p(type, NULL_TREE))
    return POINTER_TYPE_P(type) ? MaybeRefusal()
                                : Refusal{"the value" + at_line(stmt) + " has no fixed size"};
  return std::nullopt;
}

MaybeRefusal screen_statement(gimple *stmt) {
  if (gimple_code(stmt) == GIMPLE_ASM)
    return Refusal{"the asm statement" + at_line(stmt) + " must keep its order"};
  if (gimple_code(stmt) == GIMPLE_SWITCH)
    return Refusal{"it has a switch" + at_line(stmt)};
  if (!is_gimple_assign(stmt) && !is_gimple_call(stmt) && gimple_code(stmt) != GIMPLE_COND)
    return Refusal{"the statement" + at_line(stmt) + " is of a kind that cannot be moved"};
  if (const auto *call = dyn_cast<gcall *>(stmt))
    if (MaybeRefusal refusal = screen_call(call))
      return refusal;
  if (gimple_has_volatile_ops(stmt))
    return Refusal{"the volatile access" + at_line(stmt) + " must keep its order"};
  if (stmt_could_throw_p(cfun, stmt))
    return Refusal{"the statement" + at_line(stmt) + " can throw"};
  if (stmt_references_abnormal_ssa_name(stmt))
    return Refusal{"a value" + at_line(stmt) + " is live across setjmp or a computed goto"};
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

} // namespace

MaybeRefusal screen(Region &region) {
  Size size;
  if (MaybeRefusal refusal = screen_loop(region.root, 1, size))
    return refusal;
  const std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(region.root), free);
  for (unsigned i = 0; i < region.root->num_nodes; i++) {
    for (auto it = gsi_start_nondebug_after_labels_bb(body[i]); !gsi_end_p(it);
         gsi_next_nondebug(&it)) {
      gimple *stmt = gsi_stmt(it);
      // Without its clobber a variable only lives longer.
      if (gimple_clobber_p(stmt) || gimple_nop_p(stmt) || gimple_code(stmt) == GIMPLE_PREDICT)
        continue;
      if (MaybeRefusal refusal = screen_statement(stmt))
        return refusal;
      size.statements++;
      size.accesses += gimple_vuse(stmt) != NULL_TREE;
      if (gimple_vdef(stmt))
        region.stores.push_back(stmt);
    }
    if (has_irregular_edge(body[i]))
      return Refusal{"control can enter or leave it by a goto, setjmp or exception"};
  }
  // Last, so that a limit is named only where raising it could help.
  return screen_size(size);
}

} // namespace cleave
