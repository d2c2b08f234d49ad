#include "gcc/gcc.h"

#include "gcc/options.h"
#include "passes/fold/queries.h"

namespace cleave::fold_pass {
namespace {

constexpr const char *attribute_name = "cleave_query";
// No assembler accepts this, so no working program has it, and a marker cannot slip through.
constexpr const char *marker_text = "<unanswered cleave_constant_p>";
constexpr unsigned deepest_argument = 8;

void add_attribute(void * /*gcc_data*/, void * /*user_data*/) {
  static attribute_spec attribute;
  attribute.name = attribute_name;
  attribute.decl_required = true;
  register_attribute(&attribute);
}

bool is_marker_call(const gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_num_args(statement) != 2)
    return false;
  tree callee = gimple_call_fndecl(statement);
  return callee && lookup_attribute(attribute_name, DECL_ATTRIBUTES(callee));
}

// The statements of FN that satisfy IS_WANTED.
template <class Predicate> std::vector<gimple *> statements_of(function *fn, Predicate is_wanted) {
  std::vector<gimple *> found;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (is_wanted(gsi_stmt(at)))
        found.push_back(gsi_stmt(at));
  return found;
}

void replace(const Query &query, gimple *replacement) {
  gimple_stmt_iterator at = gsi_for_stmt(query.statement);
  reset_flow_sensitive_info(query.result);
  SSA_NAME_DEF_STMT(query.result) = replacement;
  gsi_replace(&at, replacement, false);
}

void answer(const Query &query, int truth) {
  replace(query, gimple_build_assign(query.result, build_int_cst(TREE_TYPE(query.result), truth)));
}

void make_wait(const Query &query, tree argument) {
  vec<tree, va_gc> *inputs = nullptr;
  vec<tree, va_gc> *outputs = nullptr;
  vec_safe_push(inputs, asm_operand("r", unshare_expr(argument)));
  vec_safe_push(outputs, asm_operand("=r", query.result));
  replace(query, gimple_build_asm_vec(marker_text, inputs, outputs, nullptr, nullptr));
}

// Whether NAME is computed for nothing but queries.
bool is_only_queried(tree name, unsigned depth) {
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    gimple *user = USE_STMT(use);
    if (is_gimple_debug(user) || as_query(user))
      continue;
    if (!is_gimple_assign(user) || TREE_CODE(gimple_assign_lhs(user)) != SSA_NAME)
      return false;
    if (depth > 0 && !is_only_queried(gimple_assign_lhs(user), depth - 1))
      return false;
  }
  return true;
}

bool could_be_made_to_trap(gassign *assign) {
  // An element of a named array is worth waiting for, as unrolling may fix its index.
  if (gimple_assign_load_p(assign))
    return flag_sanitize || !DECL_P(get_base_address(gimple_assign_rhs1(assign)));
  return !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(assign))) && gimple_could_trap_p(assign);
}

bool holds_trap(tree value, unsigned depth) {
  if (TREE_CODE(value) != SSA_NAME || !is_only_queried(value, deepest_argument))
    return false;
  gassign *assign = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));
  if (!assign)
    return false;
  if (depth == 0 || could_be_made_to_trap(assign))
    return true;
  ssa_op_iter operands;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND (operand, assign, operands, SSA_OP_USE)
    if (holds_trap(operand, depth - 1))
      return true;
  return false;
}

// Whether a constant can stand at USE in USER with no further repair.
bool takes_constant(gimple *user, use_operand_p use) {
  if (const gasm *assembly = dyn_cast<gasm *>(user)) {
    for (unsigned i = 0; i < gimple_asm_ninputs(assembly); ++i)
      if (use->use == &TREE_VALUE(gimple_asm_input_op(assembly, i)))
        return true;
    return false;
  }
  // A statement that stopped throwing would leave a dead edge behind.
  if (is_gimple_debug(user) || (!is_gimple_call(user) && stmt_could_throw_p(cfun, user)))
    return false;
  // A call's arguments start at its fourth operand. Anything nested is part of a reference.
  for (unsigned i = 0; i < gimple_num_ops(user); ++i)
    if (use->use == gimple_op_ptr(user, i))
      return !is_gimple_call(user) || i >= 3;
  return false;
}

// Puts VALUE for NAME in the statements that TOP dominates.
void substitute(tree name, tree value, basic_block top) {
  std::vector<std::pair<gimple *, use_operand_p>> places;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    gimple *user = USE_STMT(use);
    const gphi *phi = dyn_cast<gphi *>(user);
    basic_block block =
        phi ? gimple_phi_arg_edge(phi, PHI_ARG_INDEX_FROM_USE(use))->src : gimple_bb(user);
    if (dominated_by_p(CDI_DOMINATORS, block, top) && (phi || takes_constant(user, use)))
      places.emplace_back(user, use);
  }
  for (const auto &[user, place] : places)
    SET_USE(place, value);
  for (const auto &[user, place] : places)
    update_stmt(user);
}

bool is_promotion(const gimple *statement) {
  if (!is_gimple_assign(statement) || !CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)))
    return false;
  const_tree to = TREE_TYPE(gimple_assign_lhs(statement));
  const_tree from = TREE_TYPE(gimple_assign_rhs1(statement));
  const bool same_kind = (INTEGRAL_TYPE_P(to) && INTEGRAL_TYPE_P(from)) ||
                         (SCALAR_FLOAT_TYPE_P(to) && TYPE_MODE(to) == TYPE_MODE(double_type_node) &&
                          TYPE_MODE(from) == TYPE_MODE(float_type_node));
  return same_kind && TYPE_PRECISION(to) >= TYPE_PRECISION(from);
}

} // namespace

tree asm_operand(const char *constraint, tree value, const char *name) {
  const auto string = [](const char *text) { return build_string(std::strlen(text) + 1, text); };
  return build_tree_list(build_tree_list(name ? string(name) : NULL_TREE, string(constraint)),
                         value);
}

std::optional<Query> as_query(gimple *statement) {
  if (const gasm *marker = dyn_cast<gasm *>(statement)) {
    if (std::strcmp(gimple_asm_string(marker), marker_text) != 0 ||
        gimple_asm_ninputs(marker) != 1 || gimple_asm_noutputs(marker) != 1)
      return std::nullopt;
    return Query{statement, TREE_VALUE(gimple_asm_input_op(marker, 0)),
                 TREE_VALUE(gimple_asm_output_op(marker, 0)), true};
  }
  if (!gimple_call_builtin_p(statement, BUILT_IN_CONSTANT_P) ||
      gimple_call_num_args(statement) != 1)
    return std::nullopt;
  tree result = gimple_call_lhs(statement);
  tree argument = gimple_call_arg(statement, 0);
  if (!result || TREE_CODE(result) != SSA_NAME || !is_gimple_val(argument))
    return std::nullopt;
  return Query{statement, argument, result, false};
}

std::vector<Query> late_queries(function *fn) {
  const auto is_asm = [](const gimple *statement) { return gimple_code(statement) == GIMPLE_ASM; };
  std::vector<Query> queries;
  for (gimple *assembly : statements_of(fn, is_asm))
    if (const std::optional<Query> query = as_query(assembly))
      queries.push_back(*query);
  return queries;
}

void register_query_attribute(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
}

void number_queries(function *fn) {
  int number = 0;
  for (gimple *call : statements_of(fn, is_marker_call))
    gimple_call_set_arg(call, 0, build_int_cst(integer_type_node, ++number));
}

void hide_queries(function *fn, bool wait) {
  const auto is_involved = [](gimple *statement) {
    return is_gimple_call(statement) && (is_marker_call(statement) || as_query(statement));
  };
  std::vector<gimple *> markers;
  for (gimple *call : statements_of(fn, is_involved)) {
    const std::optional<Query> query = as_query(call);
    if (!query) {
      markers.push_back(call);
      continue;
    }
    tree argument = query->argument;
    if (TREE_CODE(argument) == SSA_NAME && is_marker_call(SSA_NAME_DEF_STMT(argument))) {
      tree marked = gimple_call_arg(SSA_NAME_DEF_STMT(argument), 1);
      if (wait && is_gimple_val(marked))
        make_wait(*query, marked);
      else
        answer_false(*query);
    } else if (wait && late_builtin()) {
      make_wait(*query, argument);
    }
  }
  for (gimple *call : markers) {
    tree result = gimple_call_lhs(call);
    if (result && (TREE_CODE(result) != SSA_NAME || !has_zero_uses(result)))
      continue;
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_remove(&at, true);
    release_defs(call);
  }
}

bool holds_trap(const Query &query) { return holds_trap(query.argument, deepest_argument); }

std::vector<tree> unpromoted(tree argument) {
  std::vector<tree> names;
  while (TREE_CODE(argument) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(argument)) {
    names.push_back(argument);
    if (!is_promotion(SSA_NAME_DEF_STMT(argument)))
      break;
    argument = gimple_assign_rhs1(SSA_NAME_DEF_STMT(argument));
  }
  return names;
}

void answer_true(const Query &query, tree value) {
  basic_block block = gimple_bb(query.statement);
  answer(query, 1);
  for (tree name : unpromoted(query.argument))
    if (tree narrowed = fold_convert(TREE_TYPE(name), value); CONSTANT_CLASS_P(narrowed))
      substitute(name, TREE_OVERFLOW_P(narrowed) ? drop_tree_overflow(narrowed) : narrowed, block);
}

void answer_false(const Query &query) { answer(query, 0); }

} // namespace cleave::fold_pass
