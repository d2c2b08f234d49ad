#include "gcc/gcc.h"

#include "passes/fold/sites.h"

#include "analysis/facts/assumption.h"
#include "gcc/blocks.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned deepest_logic = 6;

struct Role {
  enum Kind : std::uint8_t { Branch, Guard, Report, Failure, Assumption };

  Kind kind = Branch;
  std::optional<bool> expected;
};

// Whether BLOCK starts with a call that can only be reporting something, such as fail("too long").
bool is_report(basic_block block) {
  const gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(skip_empty(block)));
  if (!first || !is_gimple_call(first) || gimple_call_lhs(first) || !gimple_call_fndecl(first))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args(first); ++i)
    if (!is_gimple_min_invariant(gimple_call_arg(first, i)))
      return false;
  return true;
}

// Every test is asked this, so it looks at codes before it reads an operation.
bool holds_overflow_flag(tree value, unsigned depth) {
  const gassign *assign = depth > 0 ? facts::assignment_of(value) : nullptr;
  if (!assign)
    return false;
  const tree_code code = gimple_assign_rhs_code(assign);
  if (code == IMAGPART_EXPR)
    return read_operation(value).has_value();
  if (CONVERT_EXPR_CODE_P(code) || code == EQ_EXPR || code == NE_EXPR)
    return holds_overflow_flag(gimple_assign_rhs1(assign), depth - 1);
  return (code == BIT_IOR_EXPR || code == BIT_AND_EXPR) &&
         (holds_overflow_flag(gimple_assign_rhs1(assign), depth - 1) ||
          holds_overflow_flag(gimple_assign_rhs2(assign), depth - 1));
}

// Whether the function does nothing after WAY but return a constant.
bool returns_constant(edge way) {
  for (unsigned i = 0;
       i < longest_forwarding && single_succ_p(way->dest) && empty_block_p(way->dest); ++i)
    way = single_succ_edge(way->dest);
  const greturn *end = safe_dyn_cast<greturn *>(last_statement(way->dest));
  tree value = end ? gimple_return_retval(end) : NULL_TREE;
  if (!value || TREE_CODE(value) != SSA_NAME)
    return value && CONSTANT_CLASS_P(value);
  const gphi *merge = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value));
  return merge && gimple_bb(merge) == way->dest &&
         CONSTANT_CLASS_P(gimple_phi_arg_def(merge, way->dest_idx));
}

// The role of the branch or switch that ends BLOCK.
Role role_of_exit(basic_block block) {
  Role role;
  for (edge way : block->succs) {
    if (is_assumption(way->dest)) {
      if (EDGE_COUNT(block->succs) == 2)
        return {Role::Assumption, std::nullopt};
      continue;
    }
    const Role::Kind kind = is_failure(way->dest)   ? Role::Failure
                            : is_report(way->dest)  ? Role::Report
                            : returns_constant(way) ? Role::Guard
                                                    : Role::Branch;
    if (kind > role.kind)
      role = {kind, (way->flags & EDGE_FALSE_VALUE) != 0};
    else if (kind == role.kind)
      role.expected.reset();
  }
  return role;
}

// A comparison has the role of the one branch that it feeds, if there is one.
Role role_of_comparison(gimple *statement) {
  bool keeps_sense = true;
  for (unsigned i = 0; i < deepest_logic && is_gimple_assign(statement); ++i) {
    const tree_code code = gimple_assign_rhs_code(statement);
    keeps_sense &=
        i == 0 || code == BIT_AND_EXPR || code == BIT_IOR_EXPR || CONVERT_EXPR_CODE_P(code);
    tree result = gimple_assign_lhs(statement);
    use_operand_p use;
    if (TREE_CODE(result) != SSA_NAME || !single_imm_use(result, &use, &statement))
      return {};
  }
  if (gimple_code(statement) != GIMPLE_COND)
    return {};
  Role role = role_of_exit(gimple_bb(statement));
  if (!keeps_sense || gimple_cond_code(statement) != NE_EXPR ||
      !integer_zerop(gimple_cond_rhs(statement)))
    role.expected.reset();
  return role;
}

bool is_comparison(const gimple *statement) {
  return is_gimple_assign(statement) &&
         TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison &&
         TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)));
}

bool orders_variables(const gimple *test) {
  if (gimple_code(test) == GIMPLE_SWITCH)
    return false;
  const auto [code, lhs, rhs] = comparison_in(test);
  return code != EQ_EXPR && code != NE_EXPR && TREE_CODE(lhs) == SSA_NAME &&
         TREE_CODE(rhs) == SSA_NAME;
}

void add_test(Sites &sites, gimple *test, const Role &role) {
  if (role.kind == Role::Assumption)
    return;
  const Test site{test, role.expected, role.kind == Role::Failure};
  if (tests_overflow(test))
    sites.overflow_tests.push_back(site);
  else if (role.kind == Role::Report || role.kind == Role::Failure)
    sites.checks.push_back(site);
  else if (role.kind == Role::Guard || orders_variables(test))
    sites.guards.push_back(site);
  else
    sites.branches.push_back(site);
}

bool leaves_loop(const gimple *test) {
  basic_block block = gimple_bb(test);
  return gimple_code(test) == GIMPLE_COND && block->loop_father &&
         loop_exits_from_bb_p(block->loop_father, block);
}

// Drops each test that is the only ordinary way out of its loop. It is taken sooner or later.
void drop_sole_exits(Sites &sites) {
  std::map<int, unsigned> exits; // By loop number.
  for (const std::vector<Test> *tests : {&sites.guards, &sites.branches})
    for (const Test &test : *tests)
      if (leaves_loop(test.statement))
        ++exits[gimple_bb(test.statement)->loop_father->num];
  const auto is_sole_exit = [&](const Test &test) {
    return leaves_loop(test.statement) && exits[gimple_bb(test.statement)->loop_father->num] == 1;
  };
  for (std::vector<Test> *tests : {&sites.guards, &sites.branches})
    tests->erase(std::remove_if(tests->begin(), tests->end(), is_sole_exit), tests->end());
}

} // namespace

bool is_failure(basic_block block) {
  const gimple *last = last_statement(skip_empty(block));
  if (!last || !is_gimple_call(last))
    return false;
  tree callee = gimple_call_fndecl(last);
  return gimple_call_noreturn_p(last) ||
         (callee && lookup_attribute("cold", DECL_ATTRIBUTES(callee)));
}

bool tests_overflow(const gimple *test) {
  return gimple_code(test) != GIMPLE_SWITCH &&
         holds_overflow_flag(comparison_in(test).lhs, deepest_logic);
}

Comparison comparison_in(const gimple *test) {
  if (gimple_code(test) == GIMPLE_COND)
    return {gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test)};
  return {gimple_assign_rhs_code(test), gimple_assign_rhs1(test), gimple_assign_rhs2(test)};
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
        add_test(sites, statement, is_exit ? role_of_exit(block) : role_of_comparison(statement));
      } else if (const std::optional<Query> query = as_query(statement)) {
        sites.queries.push_back(*query);
      } else if (const std::optional<ImplicitCheck> check = implicit_check_in(statement)) {
        sites.implicit_checks.push_back(*check);
      } else if (facts::is_size_note(statement)) {
        sites.size_notes.push_back(statement);
      }
    }
  drop_sole_exits(sites);
  return sites;
}

} // namespace cleave::fold_pass
