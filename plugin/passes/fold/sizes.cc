#include "gcc/gcc.h"

#include "passes/fold/sizes.h"

#include "analysis/facts/assumption.h"
#include "analysis/facts/spelling.h"
#include "analysis/facts/wording.h"
#include "gcc/remarks.h"
#include "gcc/bisection.h"
#include "passes/fold/queries.h"

namespace cleave::fold_pass {
namespace {

// How many inline functions may stand between the user's code and a check.
constexpr unsigned deepest_check = 3;

bool is_named(const_tree declaration, std::initializer_list<const char *> names) {
  const_tree name = declaration && DECL_P(declaration) ? DECL_NAME(declaration) : NULL_TREE;
  return name && std::any_of(names.begin(), names.end(),
                             [&](const char *wanted) { return id_equal(name, wanted); });
}

// The standard reserves these names in std, so they mean what it says. A program's own
// specialization is not in a system header.
bool is_standard_container(const_tree type) {
  if (!type || TREE_CODE(type) != RECORD_TYPE ||
      !is_named(TYPE_NAME(type), {"basic_string", "deque", "list", "vector"}))
    return false;
  const_tree outermost = NULL_TREE;
  for (const_tree scope = TYPE_CONTEXT(type); scope && TREE_CODE(scope) == NAMESPACE_DECL;
       scope = DECL_CONTEXT(scope))
    if (!is_named(scope, {"::"}))
      outermost = scope;
  return is_named(outermost, {"std"});
}

// Whether CALL is resize(n), resize(n, value) or assign(n, value).
bool sets_size(const cgraph_edge *call) {
  const_tree member = call->callee->decl;
  if (!is_named(member, {"assign", "resize"}) || !DECL_IN_SYSTEM_HEADER(member) ||
      !is_standard_container(DECL_CONTEXT(member)) || gimple_call_num_args(call->call_stmt) < 2)
    return false;
  const_tree count = TREE_VALUE(TREE_CHAIN(TYPE_ARG_TYPES(TREE_TYPE(member))));
  return TYPE_MAIN_VARIANT(count) == TYPE_MAIN_VARIANT(size_type_node);
}

bool may_have_check(const cgraph_node *node, unsigned depth) {
  for (const cgraph_edge *call = node->callees; call; call = call->next_callee) {
    tree callee = call->callee->decl;
    if ((TREE_THIS_VOLATILE(callee) && !fndecl_built_in_p(callee, BUILT_IN_UNREACHABLE)) ||
        (depth > 0 && DECL_DECLARED_INLINE_P(callee) && !sets_size(call) &&
         may_have_check(call->callee, depth - 1)))
      return true;
  }
  return false;
}

// The size() of CONTAINER, if the program uses it.
cgraph_node *size_member(const_tree container) {
  for (tree member = TYPE_FIELDS(container); member; member = DECL_CHAIN(member))
    if (TREE_CODE(member) == FUNCTION_DECL && is_named(member, {"size"})) {
      cgraph_node *node = cgraph_node::get(member);
      return node && node->analyzed && TREE_NOTHROW(member) ? node : nullptr;
    }
  return nullptr;
}

// Returns whether it did.
bool note_size(cgraph_node *caller, gcall *call) {
  cgraph_node *size = size_member(DECL_CONTEXT(gimple_call_fndecl(call)));
  edge onward = stmt_ends_bb_p(call) ? find_fallthru_edge(gimple_bb(call)->succs) : nullptr;
  if (!size || (stmt_ends_bb_p(call) && !onward) || !claim_transformation())
    return false;
  tree count = gimple_call_arg(call, 1);
  if (remarks_wanted())
    remark_optimized(facts::user_location(call), {"size-noted"},
                     "noted that the size is " + facts::value_text(count) + " after " +
                         facts::function_text(gimple_call_fndecl(call)));
  gcall *reading = gimple_build_call(size->decl, 1, unshare_expr(gimple_call_arg(call, 0)));
  gimple_call_set_lhs(reading, make_ssa_name(TREE_TYPE(TREE_TYPE(size->decl))));
  vec<tree, va_gc> *operands = nullptr;
  vec_safe_push(operands, asm_operand("g", gimple_call_lhs(reading), facts::size_note_name));
  vec_safe_push(operands, asm_operand("g", count));
  gasm *note = gimple_build_asm_vec("", operands, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(note, true);
  gimple_seq sequence = nullptr;
  gimple_seq_add_stmt(&sequence, reading);
  gimple_seq_add_stmt(&sequence, note);
  gimple_seq_set_location(sequence, gimple_location(call));
  if (onward) {
    gsi_insert_seq_on_edge_immediate(onward, sequence);
  } else {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_insert_seq_after(&at, sequence, GSI_SAME_STMT);
  }
  caller->create_edge(size, reading, gimple_bb(reading)->count);
  return true;
}

} // namespace

bool note_container_sizes(function *fn) {
  // A profile is tied to the blocks of its function, and may come from a build without the plugin.
  if (DECL_IN_SYSTEM_HEADER(fn->decl) || fn->calls_setjmp || profile_arc_flag ||
      flag_branch_probabilities || flag_test_coverage)
    return false;
  cgraph_node *node = cgraph_node::get(fn->decl);
  std::vector<gcall *> calls;
  for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (sets_size(call))
      calls.push_back(call->call_stmt);
  if (calls.empty() || !may_have_check(node, deepest_check))
    return false;
  bool has_changed = false;
  for (gcall *call : calls)
    has_changed |= note_size(node, call);
  if (has_changed)
    mark_virtual_operands_for_renaming(fn);
  return has_changed;
}

} // namespace cleave::fold_pass
