#include "gcc/gcc.h"

#include "analysis/facts/wording.h"
#include "gcc/bisection.h"
#include "gcc/blocks.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "passes/fold/plan.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

std::string given(const std::vector<std::string> &reasons) {
  if (reasons.empty())
    return ", by the way it is computed";
  std::string text = ", given ";
  for (std::size_t i = 0; i < reasons.size(); ++i)
    text += (i == 0 ? "" : i + 1 == reasons.size() ? " and " : ", ") + reasons[i];
  return text;
}

void report(const DecidedTest &test, Prover &prover) {
  Comparison proved = comparison_in(test.statement);
  if (!test.outcome)
    proved.code = invert_tree_comparison(proved.code, false);
  remark_optimized(
      test.statement, {"folded"},
      "removed a test: " + facts::comparison_text(proved.code, proved.lhs, proved.rhs) +
          " always holds" + given(prover.explain(proved, gimple_bb(test.statement))));
}

void report(edge dead_case, Prover &prover) {
  remark_optimized(last_statement(dead_case->src), {"case-removed"},
                   "removed the case where " + facts::branch_text(dead_case) + ": it cannot arise" +
                       given(prover.explain_never_taken(dead_case)));
}

void report(const Answer &answer, Prover &prover) {
  const Query &query = answer.query;
  const std::string argument = facts::value_text(query.argument);
  if (!answer.value)
    return remark_missed(query.statement, answer.reason.id,
                         "constant query on " + argument + " is false: " + answer.reason.text);
  if (TREE_CODE(query.argument) != SSA_NAME)
    return remark_optimized(query.statement, {"answered"},
                            "constant query is true: it asks about " + argument);
  std::string text =
      "constant query is true: " + argument + " is always " + facts::value_text(answer.value);
  if (TREE_CODE(answer.value) == INTEGER_CST)
    text +=
        given(prover.explain({EQ_EXPR, query.argument, answer.value}, gimple_bb(query.statement)));
  remark_optimized(query.statement, {"answered"}, text);
}

// Whether A and B are the builtin and the late query that make up one cleave_constant_p.
bool are_halves(const Query &a, const Query &b) {
  return a.is_late != b.is_late && a.argument == b.argument &&
         gimple_bb(a.statement) == gimple_bb(b.statement);
}

// Leaves out of PLAN what the `limit` argument forbids.
void claim(Plan &plan) {
  const auto keep_claimed = [](auto &changes) {
    std::size_t count = 0;
    while (count < changes.size() && claim_transformation())
      ++count;
    changes.resize(count);
  };
  keep_claimed(plan.tests);
  keep_claimed(plan.dead_cases);
  std::vector<Answer> answers;
  for (const Answer &answer : plan.answers)
    if (!answer.value || claim_transformation())
      answers.push_back(answer);
    else if (answer.query.is_late)
      answers.push_back(
          {answer.query, NULL_TREE,
           Reason{"query-transformation-limit", "the limit on transformations is reached"}});
  plan.answers = std::move(answers);
}

void fold_test(const DecidedTest &test) {
  if (gcond *branch = dyn_cast<gcond *>(test.statement)) {
    if (test.outcome)
      gimple_cond_make_true(branch);
    else
      gimple_cond_make_false(branch);
    update_stmt(branch);
    return;
  }
  gimple_stmt_iterator at = gsi_for_stmt(test.statement);
  tree type = TREE_TYPE(gimple_assign_lhs(test.statement));
  gimple_assign_set_rhs_from_tree(&at, constant_boolean_node(test.outcome, type));
  update_stmt(gsi_stmt(at));
}

// Sends the labels of DEAD to the default, or the default to another case, and removes the edge.
void remove_case(edge dead) {
  gswitch *choice = as_a<gswitch *>(last_statement(dead->src));
  const auto is_dead = [&](unsigned i) {
    return gimple_switch_label_bb(cfun, choice, i) == dead->dest;
  };
  unsigned heir = 0;
  while (is_dead(heir))
    ++heir;
  gimple_switch_edge(cfun, choice, heir)->probability += dead->probability;
  for (unsigned i = 0; i < gimple_switch_num_labels(choice); ++i)
    if (is_dead(i))
      CASE_LABEL(gimple_switch_label(choice, i)) = CASE_LABEL(gimple_switch_label(choice, heir));
  remove_edge(dead);
}

} // namespace

bool carry_out(Plan plan, Prover &prover) {
  claim(plan);
  if (remarks_wanted()) {
    for (const DecidedTest &test : plan.tests)
      report(test, prover);
    for (edge dead : plan.dead_cases)
      report(dead, prover);
    for (std::size_t i = 0; i < plan.answers.size(); ++i)
      if (i == 0 || !are_halves(plan.answers[i - 1].query, plan.answers[i].query))
        report(plan.answers[i], prover);
  }
  for (const DecidedTest &test : plan.tests)
    fold_test(test);
  for (const Answer &answer : plan.answers)
    if (answer.value)
      answer_true(answer.query, answer.value);
    else
      answer_false(answer.query);
  // These come last because they spoil the dominators.
  if (!plan.dead_cases.empty()) {
    free_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
  }
  for (edge dead : plan.dead_cases)
    remove_case(dead);
  return !plan.tests.empty() || !plan.dead_cases.empty() || !plan.answers.empty();
}

} // namespace cleave::fold_pass
