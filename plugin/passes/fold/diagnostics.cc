#include "gcc/gcc.h"

#include "passes/fold/diagnostics.h"

#include "gcc/uninitialized.h"
#include "passes/fold/hazards.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

// Whether GCC warns about CALL unless it has a bound on an argument. For the other built-in
// functions it warns only if the argument is out of range for certain.
bool needs_bounds(const gimple *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return false;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  CASE_BUILT_IN_ALLOCA:
  case BUILT_IN_SNPRINTF:
  case BUILT_IN_SNPRINTF_CHK:
  case BUILT_IN_SPRINTF:
  case BUILT_IN_SPRINTF_CHK:
    return true;
  default:
    return false;
  }
}

// Whether each block of FN is strictly dominated by one of BLOCKS.
std::vector<bool> blocks_below(function *fn, std::vector<basic_block> blocks) {
  std::vector<bool> is_below(last_basic_block_for_fn(fn));
  while (!blocks.empty()) {
    basic_block block = blocks.back();
    blocks.pop_back();
    for (basic_block son = first_dom_son(CDI_DOMINATORS, block); son;
         son = next_dom_son(CDI_DOMINATORS, son))
      if (!is_below[son->index]) {
        is_below[son->index] = true;
        blocks.push_back(son);
      }
  }
  return is_below;
}

} // namespace

RangeReaders::RangeReaders(function *fn) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *statement = gsi_stmt(at);
      Reader reader{statement, {}, lacks_literal(statement)};
      if (!reader.needs_literal && !needs_bounds(statement))
        continue;
      ssa_op_iter operands;
      tree operand;
      FOR_EACH_SSA_TREE_OPERAND (operand, statement, operands, SSA_OP_USE)
        if (INTEGRAL_TYPE_P(TREE_TYPE(operand)))
          reader.leaves.insert(names_.expression_of(operand).leaves);
      readers_.push_back(reader);
    }
}

const gimple *RangeReaders::relying_on(gimple *test) {
  if (readers_.empty())
    return nullptr;
  facts::Leaves tested;
  bool fixes_value = true;
  if (const gswitch *choice = dyn_cast<gswitch *>(test)) {
    tested = names_.expression_of(gimple_switch_index(choice)).leaves;
  } else {
    const auto [code, lhs, rhs] = comparison_in(test);
    tested = names_.expression_of(lhs).leaves;
    tested.insert(names_.expression_of(rhs).leaves);
    fixes_value = code == EQ_EXPR || code == NE_EXPR || TREE_CODE(rhs) == INTEGER_CST;
  }
  for (const Reader &reader : readers_)
    if ((fixes_value || !reader.needs_literal) && reader.leaves.intersects(tested) &&
        dominated_by_p(CDI_DOMINATORS, gimple_bb(reader.statement), gimple_bb(test)))
      return reader.statement;
  return nullptr;
}

void silence_guarded_variables(function *fn, const std::vector<basic_block> &blocks) {
  const std::vector<bool> is_below = blocks_below(fn, blocks);
  std::vector<tree> names;
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    if (!is_below[block->index])
      continue;
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      names.push_back(gimple_phi_result(at.phi()));
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      ssa_op_iter operands;
      tree operand;
      FOR_EACH_SSA_TREE_OPERAND (operand, gsi_stmt(at), operands, SSA_OP_USE)
        names.push_back(operand);
      // GCC may yet take an aggregate apart, and its parts inherit this.
      if (gimple_assign_load_p(gsi_stmt(at)))
        if (tree base = get_base_address(gimple_assign_rhs1(gsi_stmt(at)));
            VAR_P(base) && !is_global_var(base))
          silence_uninitialized(base);
    }
  }
  silence_origins(std::move(names));
}

} // namespace cleave::fold_pass
