#include "gcc/gcc.h"

#include "analysis/facts/spelling.h"
#include "analysis/facts/wording.h"
#include "gcc/blocks.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "gcc/bisection.h"
#include "passes/fold/diagnostics.h"
#include "passes/fold/instrumented.h"
#include "passes/fold/plan.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

// The end of a sentence that says CLAIM, from its REASONS.
std::string given(const std::string &claim, const std::vector<facts::Wording> &reasons) {
  std::vector<std::string> texts;
  std::set<std::string> said;
  for (const facts::Wording &reason : reasons) {
    if (reason.fact == claim && reason.origin == "loop invariant")
      return ", as a loop invariant";
    if (reason.fact == claim && !reason.is_on_every_path)
      return ", as each path to it shows";
    if (reason.fact == claim)
      return reason.origin.empty() ? ", as tested before" : ", as tested on " + reason.origin;
    if (said.insert(reason.fact).second)
      texts.push_back(reason.text());
  }
  if (texts.empty())
    return ", by the way it is computed";
  std::string text = ", given ";
  for (std::size_t i = 0; i < texts.size(); ++i)
    text += (i == 0 ? "" : i + 1 == texts.size() ? " and " : ", ") + texts[i];
  return text;
}

void report(const DecidedTest &test) {
  Comparison proved = comparison_in(test.statement);
  if (!test.outcome)
    proved.code = invert_tree_comparison(proved.code, false);
  const std::string claim = facts::comparison_text(proved);
  remark_optimized(facts::user_location(test.statement), {"folded"},
                   "removed a test: " + claim +
                       (tests_overflow(test.statement) ? "" : " always holds") +
                       given(claim, test.prover->explain(proved, test.statement)));
}

void report(const DeadCase &dead) {
  remark_optimized(facts::user_location(last_statement(dead.way->src)), {"case-removed"},
                   "removed the case where " + facts::branch_wording(dead.way).text() +
                       ": it cannot arise" + given("", dead.prover->explain_never_taken(dead.way)));
}

void report(const DeadCheck &dead) {
  using Kind = ImplicitCheck::Kind;
  const Kind kind = dead.check.kind;
  const std::string subject = kind == Kind::Subscript ? "a subscript"
                              : kind == Kind::Offset  ? "a pointer"
                              : kind == Kind::Length  ? "a fortified call"
                                                      : "arithmetic";
  const std::string claim = facts::check_text(dead.check);
  remark_optimized(facts::user_location(dead.check.statement), {"check-removed"},
                   "removed the check on " + subject + ": " + claim +
                       given(claim, dead.prover->explain(dead.check)));
}

void report(const Answer &answer, Prover &prover) {
  const Query &query = answer.query;
  const dump_user_location_t place = facts::user_location(query.statement);
  const std::string argument = facts::value_text(query.argument);
  if (!answer.value)
    return remark_missed(place, answer.reason.id,
                         "constant query on " + argument + " is false: " + answer.reason.text);
  if (TREE_CODE(query.argument) != SSA_NAME)
    return remark_optimized(place, {"answered"},
                            "constant query is true: it asks about " + argument);
  std::string text =
      "constant query is true: " + argument + " is always " + facts::value_text(answer.value);
  if (TREE_CODE(answer.value) == INTEGER_CST)
    text += given(facts::comparison_text({EQ_EXPR, query.argument, answer.value}),
                  prover.explain({EQ_EXPR, query.argument, answer.value}, query.statement));
  remark_optimized(place, {"answered"}, text);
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
  keep_claimed(plan.dead_checks);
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

void report(const Plan &plan, Prover &prover) {
  for (const DecidedTest &test : plan.tests)
    report(test);
  for (const DeadCase &dead : plan.dead_cases)
    report(dead);
  for (const DeadCheck &dead : plan.dead_checks)
    report(dead);
  for (std::size_t i = 0; i < plan.answers.size(); ++i)
    if (i == 0 || !are_halves(plan.answers[i - 1].query, plan.answers[i].query))
      report(plan.answers[i], prover);
  for (const KeptCheck &check : plan.kept)
    report_kept(check);
}

// The blocks whose branches PLAN may take away.
std::vector<basic_block> deciding_blocks(const Plan &plan) {
  std::vector<basic_block> blocks;
  for (const DecidedTest &test : plan.tests)
    blocks.push_back(gimple_bb(test.statement));
  for (const DeadCase &dead : plan.dead_cases)
    blocks.push_back(dead.way->src);
  for (const Answer &answer : plan.answers)
    if (answer.value)
      blocks.push_back(gimple_bb(answer.query.statement));
  return blocks;
}

} // namespace

bool carry_out(Plan plan, Prover &prover) {
  claim(plan);
  if (remarks_wanted())
    report(plan, prover);
  if (const std::vector<basic_block> blocks = deciding_blocks(plan); !blocks.empty())
    silence_guarded_variables(cfun, blocks);
  for (const DecidedTest &test : plan.tests)
    fold_test(test);
  for (const Answer &answer : plan.answers)
    if (answer.value)
      answer_true(answer.query, answer.value);
    else
      answer_false(answer.query);
  // These come last because they spoil the dominators.
  for (const DeadCheck &dead : plan.dead_checks)
    remove_check(dead.check);
  if (!plan.dead_cases.empty()) {
    free_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
  }
  for (const DeadCase &dead : plan.dead_cases)
    remove_case(dead.way);
  return !plan.tests.empty() || !plan.dead_cases.empty() || !plan.dead_checks.empty() ||
         !plan.answers.empty();
}

} // namespace cleave::fold_pass
