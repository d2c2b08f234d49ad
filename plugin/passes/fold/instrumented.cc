#include "gcc/gcc.h"

#include "passes/fold/instrumented.h"

#include "analysis/operation.h"

namespace cleave::fold_pass {
namespace {

tree_code code_of_checked(const gimple *statement) {
  if (is_gimple_assign(statement))
    return gimple_assign_rhs_code(statement);
  const internal_fn called = gimple_call_internal_fn(statement);
  return called == IFN_UBSAN_CHECK_ADD   ? PLUS_EXPR
         : called == IFN_UBSAN_CHECK_SUB ? MINUS_EXPR
                                         : MULT_EXPR;
}

tree operand_of_checked(const gimple *statement, unsigned i) {
  return is_gimple_call(statement) ? gimple_call_arg(statement, i) : gimple_op(statement, i + 1);
}

// Under -ftrapv only unsigned arithmetic goes unchecked.
void make_unchecked(gimple *statement) {
  tree result = gimple_get_lhs(statement);
  tree type = TREE_TYPE(result);
  tree unchecked = TYPE_OVERFLOW_TRAPS(type) ? unsigned_type_for(type) : type;
  const tree_code code = code_of_checked(statement);
  const location_t place = gimple_location(statement);
  gimple_seq sequence = nullptr;
  const auto emit = [&](tree_code operation, tree first, tree second = NULL_TREE) {
    gassign *assign = gimple_build_assign(make_ssa_name(unchecked), operation, first, second);
    gimple_set_location(assign, place);
    gimple_seq_add_stmt(&sequence, assign);
    return gimple_assign_lhs(assign);
  };
  const auto operand = [&](unsigned i) {
    tree value = operand_of_checked(statement, i);
    if (TREE_CODE(value) == INTEGER_CST)
      return wide_int_to_tree(unchecked, wi::to_wide(value));
    return unchecked == type ? value : emit(NOP_EXPR, value);
  };
  tree value;
  if (code == ABS_EXPR) {
    value = emit(ABSU_EXPR, operand_of_checked(statement, 0));
  } else {
    tree first = operand(0);
    value = emit(code, first, code == NEGATE_EXPR ? NULL_TREE : operand(1));
  }
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_insert_seq_before(&at, sequence, GSI_SAME_STMT);
  basic_block block = gimple_bb(statement);
  gsi_replace(&at, gimple_build_assign(result, NOP_EXPR, value), true);
  if (gimple_purge_dead_eh_edges(block))
    free_dominance_info(CDI_DOMINATORS);
}

} // namespace

bool catches_undefined_behaviour(function *fn) {
  return flag_trapv ||
         sanitize_flags_p(SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT, fn->decl);
}

const gimple *arithmetic_orphaned_by(function *fn, const std::set<const gimple *> &removed) {
  std::vector<const gimple *> arithmetic;
  std::vector<gimple *> work;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      gimple *statement = gsi_stmt(at);
      tree result = gimple_get_lhs(statement);
      if (!result || gimple_vdef(statement) || gimple_has_side_effects(statement))
        work.push_back(statement);
      const std::optional<ImplicitCheck> check = implicit_check_in(statement);
      if (check && check->kind == ImplicitCheck::Kind::Arithmetic && !removed.count(statement))
        arithmetic.push_back(statement);
    }
  std::vector<bool> is_used(num_ssa_names);
  while (!arithmetic.empty() && !work.empty()) {
    gimple *user = work.back();
    work.pop_back();
    if (removed.count(user))
      if (const std::optional<ImplicitCheck> check = implicit_check_in(user);
          !check || !check->does_work())
        continue;
    ssa_op_iter operands;
    use_operand_p use;
    FOR_EACH_PHI_OR_STMT_USE (use, user, operands, SSA_OP_USE)
      if (tree name = USE_FROM_PTR(use);
          TREE_CODE(name) == SSA_NAME && !is_used[SSA_NAME_VERSION(name)]) {
        is_used[SSA_NAME_VERSION(name)] = true;
        work.push_back(SSA_NAME_DEF_STMT(name));
      }
  }
  for (const gimple *statement : arithmetic)
    if (tree result = gimple_get_lhs(statement);
        !is_used[SSA_NAME_VERSION(result)] && !has_zero_uses(result))
      return statement;
  return nullptr;
}

void remove_check(const ImplicitCheck &check) {
  gimple *statement = check.statement;
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  switch (check.kind) {
  case ImplicitCheck::Kind::Subscript:
  case ImplicitCheck::Kind::Offset:
    unlink_stmt_vdef(statement);
    gsi_remove(&at, true);
    release_defs(statement);
    break;
  case ImplicitCheck::Kind::Arithmetic:
    make_unchecked(statement);
    break;
  case ImplicitCheck::Kind::Length:
    // GCC makes the plain call of one whose room is not known.
    gimple_call_set_arg(statement, gimple_call_num_args(statement) - 1,
                        build_all_ones_cst(size_type_node));
    fold_stmt(&at);
    update_stmt(gsi_stmt(at));
    break;
  }
}

} // namespace cleave::fold_pass
