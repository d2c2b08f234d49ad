#include "gcc/gcc.h"

#include "passes/fold/sites.h"

#include "gcc/blocks.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned longest_forwarding = 3;
constexpr unsigned deepest_logic = 6;

enum class Role : std::uint8_t { Branch, Check, Assumption };

// Where control goes from BLOCK once it has passed through empty blocks.
basic_block skip_empty(basic_block block) {
  for (unsigned i = 0; i < longest_forwarding && single_succ_p(block) && empty_block_p(block); ++i)
    block = single_succ(block);
  return block;
}

// Whether STATEMENT is a call that can only be reporting something, such as fail("too long").
bool is_report(const gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_lhs(statement) || !gimple_call_fndecl(statement))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args(statement); ++i)
    if (!is_gimple_min_invariant(gimple_call_arg(statement, i)))
      return false;
  return true;
}

bool is_failure(basic_block block) {
  block = skip_empty(block);
  gimple *last = last_statement(block);
  if (!last)
    return false;
  if (gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
      first && is_report(first))
    return true;
  if (!is_gimple_call(last))
    return false;
  tree callee = gimple_call_fndecl(last);
  return gimple_call_noreturn_p(last) ||
         (callee && lookup_attribute("cold", DECL_ATTRIBUTES(callee)));
}

// The role of the branch or switch that ends BLOCK.
Role role_of_exit(basic_block block) {
  Role role = Role::Branch;
  for (edge way : block->succs)
    if (is_assumption(way->dest)) {
      if (EDGE_COUNT(block->succs) == 2)
        return Role::Assumption;
    } else if (is_failure(way->dest)) {
      role = Role::Check;
    }
  return role;
}

// A comparison has the role of the one branch that it feeds, if there is one.
Role role_of_comparison(gimple *statement) {
  for (unsigned i = 0; i < deepest_logic && is_gimple_assign(statement); ++i) {
    tree result = gimple_assign_lhs(statement);
    use_operand_p use;
    if (TREE_CODE(result) != SSA_NAME || !single_imm_use(result, &use, &statement))
      return Role::Branch;
  }
  return gimple_code(statement) == GIMPLE_COND ? role_of_exit(gimple_bb(statement)) : Role::Branch;
}

bool is_comparison(const gimple *statement) {
  return is_gimple_assign(statement) &&
         TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison &&
         TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)));
}

bool leaves_loop(const gimple *test) {
  basic_block block = gimple_bb(test);
  return gimple_code(test) == GIMPLE_COND && block->loop_father &&
         loop_exits_from_bb_p(block->loop_father, block);
}

// Drops each branch that is the only ordinary way out of its loop. It is taken sooner or later.
void drop_sole_exits(std::vector<gimple *> &branches) {
  std::map<int, unsigned> exits; // By loop number.
  for (const gimple *test : branches)
    if (leaves_loop(test))
      ++exits[gimple_bb(test)->loop_father->num];
  const auto is_sole_exit = [&](const gimple *test) {
    return leaves_loop(test) && exits[gimple_bb(test)->loop_father->num] == 1;
  };
  branches.erase(std::remove_if(branches.begin(), branches.end(), is_sole_exit), branches.end());
}

} // namespace

bool is_assumption(basic_block block) {
  block = skip_empty(block);
  return EDGE_COUNT(block->succs) == 0 && gimple_seq_unreachable_p(bb_seq(block));
}

Sites find_sites(function *fn) {
  Sites sites;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      gimple *statement = gsi_stmt(at);
      ++sites.statements;
      const bool is_exit =
          gimple_code(statement) == GIMPLE_COND || gimple_code(statement) == GIMPLE_SWITCH;
      if (is_exit || is_comparison(statement)) {
        const Role role = is_exit ? role_of_exit(block) : role_of_comparison(statement);
        if (role != Role::Assumption)
          (role == Role::Check ? sites.checks : sites.branches).push_back(statement);
      } else if (const std::optional<Query> query = as_query(statement)) {
        sites.queries.push_back(*query);
      }
    }
  drop_sole_exits(sites.branches);
  return sites;
}

} // namespace cleave::fold_pass
