#include "gcc/gcc.h"

#include "passes/fold/planner.h"

#include "gcc/blocks.h"
#include "gcc/integers.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "passes/fold/constants.h"
#include "passes/fold/diagnostics.h"
#include "passes/fold/instrumented.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned most_switch_edges = 16;

template <class T, class Predicate> void erase_where(std::vector<T> &items, Predicate is_unwanted) {
  items.erase(std::remove_if(items.begin(), items.end(), is_unwanted), items.end());
}

std::string line_of(const gimple *statement) {
  return std::to_string(LOCATION_LINE(facts::user_location(statement).get_location_t()));
}

// Whether TEST only combines comparisons, each of which is a site of its own.
bool combines_tests(const Comparison &test) {
  const std::optional<Operation> operation = read_operation(test.lhs);
  return operation && facts::is_logic(test.lhs) && operation->kind != Operation::Kind::Convert;
}

} // namespace

tree prove_constant(const Query &query, Prover &prover) {
  // Floats and vectors are constant if the integers that they are made of are.
  return literal_of(query.argument, gimple_bb(query.statement), [&](tree name, basic_block) {
    const std::optional<Integer> value = prover.value_of(name, query.statement);
    // An address is never put in place of a pointer, which would lose what it points into.
    if (!value || (POINTER_TYPE_P(TREE_TYPE(name)) && *value != 0))
      return NULL_TREE;
    return constant(TREE_TYPE(name), *value);
  });
}

void Planner::consider_query(const Query &query, Prover &prover) {
  if (tree value = prove_constant(query, prover))
    plan_.answers.push_back({query, value, {}});
  else if (!query.is_late)
    open_builtins_.push_back(query);
  else if (holds_trap(query))
    plan_.answers.push_back(
        {query, NULL_TREE, Reason{"query-could-trap", "it could trap, so it cannot wait"}});
}

void Planner::consider_check(const Test &check, Prover &prover, bool is_last) {
  gimple *statement = check.statement;
  if (prover.can_work_at(statement) &&
      consider_test(check, prover, Prospect::OneValue, Effort::Full))
    return;
  KeptCheck kept{statement, {}, &prover};
  bool is_reported =
      is_last && check.guards_failure && check.expected && gimple_code(statement) != GIMPLE_SWITCH;
  if (is_reported) {
    kept.passing = comparison_in(statement);
    if (!*check.expected)
      kept.passing.code = invert_tree_comparison(kept.passing.code, false);
    is_reported = facts::is_tracked(kept.passing.lhs) && facts::is_tracked(kept.passing.rhs) &&
                  !combines_tests(kept.passing);
  }
  note_kept(kept, is_reported);
}

void Planner::consider_check(const ImplicitCheck &check, Prover &prover) {
  if (prover.always_passes(check))
    plan_.dead_checks.push_back({check, &prover});
  else
    note_kept({check.statement, {}, &prover}, true);
}

void Planner::note_kept(const KeptCheck &check, bool is_reported) {
  if (!remarks_wanted())
    return;
  if (const char *limit = check.prover->limit_reached())
    remark_missed(facts::user_location(check.statement), "proof-past-limit",
                  std::string("kept a check: its proof needs more than ") + limit);
  else if (is_reported && bb_loop_depth(gimple_bb(check.statement)) > 0)
    plan_.kept.push_back(check);
}

bool Planner::consider_branches(const std::vector<Test> &branches, Prover &prover, Effort effort) {
  for (const Test &branch : branches) {
    if (!prover.can_work_at(branch.statement)) {
      remark_missed(
          facts::user_location(branch.statement), "proof-past-limit",
          std::string("stopped looking for dead branches: the function needs more than ") +
              prover.limit_reached());
      return false;
    }
    if (forced())
      consider_test({branch.statement, std::nullopt}, prover, Prospect::OneValue, Effort::Full);
    else
      consider_test(branch, prover, Prospect::Relation, effort);
  }
  return true;
}

// Returns whether TEST is to go.
bool Planner::consider_test(const Test &test, Prover &prover, Prospect needed, Effort effort) {
  if (gswitch *choice = dyn_cast<gswitch *>(test.statement)) {
    consider_switch(choice, prover, needed, effort);
    return false;
  }
  const Comparison comparison = comparison_in(test.statement);
  if (prover.prospect_of(comparison, test.statement) < needed)
    return false;
  if (is_settled(comparison.lhs))
    return true;
  const std::optional<bool> outcome =
      prover.decide(comparison, test.statement, effort, test.expected);
  if (!outcome)
    return false;
  plan_.tests.push_back({test.statement, *outcome, &prover});
  if (tree result = gimple_get_lhs(test.statement))
    decided_[SSA_NAME_VERSION(result)] = constant_boolean_node(*outcome, TREE_TYPE(result));
  return true;
}

// Whether VALUE only combines comparisons that are already planned, so that GCC will fold it.
bool Planner::is_settled(tree value) const {
  if (decided_.empty() || TREE_CODE(TREE_TYPE(value)) != BOOLEAN_TYPE)
    return false;
  return literal_of(value, nullptr, [&](tree name, basic_block) {
    const auto found = decided_.find(SSA_NAME_VERSION(name));
    return found == decided_.end() ? NULL_TREE : found->second;
  });
}

void Planner::consider_switch(gswitch *choice, Prover &prover, Prospect needed, Effort effort) {
  basic_block block = gimple_bb(choice);
  tree index = gimple_switch_index(choice);
  if (EDGE_COUNT(block->succs) > most_switch_edges ||
      prover.prospect_of({EQ_EXPR, index, build_zero_cst(TREE_TYPE(index))}, choice) < needed)
    return;
  std::vector<DeadCase> dead;
  for (edge way : block->succs)
    if (!is_assumption(way->dest) && prover.is_never_taken(way, effort))
      dead.push_back({way, &prover});
  if (dead.size() < EDGE_COUNT(block->succs))
    plan_.dead_cases.insert(plan_.dead_cases.end(), dead.begin(), dead.end());
}

Plan Planner::finish() {
  protect_diagnostics();
  protect_reports();
  protect_builtins();
  return std::move(plan_);
}

void Planner::drop_tests() {
  plan_.tests.clear();
  decided_.clear();
  plan_.dead_cases.clear();
}

// Keeps the tests that GCC may need in order to accept a later statement without a diagnostic.
void Planner::protect_diagnostics() {
  if (plan_.tests.empty() && plan_.dead_cases.empty())
    return;
  RangeReaders readers(function_);
  const auto is_needed = [&](gimple *test) {
    const gimple *reader = readers.relying_on(test);
    if (!reader)
      return false;
    remark_missed(facts::user_location(test), "test-informs-gcc",
                  "kept a test that has one outcome: without it GCC might object to line " +
                      line_of(reader));
    if (tree result = gimple_get_lhs(test))
      decided_.erase(SSA_NAME_VERSION(result));
    return true;
  };
  erase_where(plan_.tests, [&](const DecidedTest &test) { return is_needed(test.statement); });
  erase_where(plan_.dead_cases,
              [&](const DeadCase &dead) { return is_needed(last_statement(dead.way->src)); });
}

// Keeps the tests and checks if they are all that uses some checked arithmetic.
void Planner::protect_reports() {
  std::set<const gimple *> removed;
  for (const DecidedTest &test : plan_.tests)
    removed.insert(test.statement);
  for (const DeadCase &dead : plan_.dead_cases)
    removed.insert(last_statement(dead.way->src));
  for (const DeadCheck &dead : plan_.dead_checks)
    removed.insert(dead.check.statement);
  if (removed.empty() || !catches_undefined_behaviour(function_))
    return;
  const gimple *orphan = arithmetic_orphaned_by(function_, removed);
  if (!orphan)
    return;
  remark_missed(facts::user_location(orphan), "test-keeps-report",
                "kept the tests that have one outcome: without them GCC would drop the check of "
                "this arithmetic");
  drop_tests();
  erase_where(plan_.dead_checks, [](const DeadCheck &dead) { return !dead.check.does_work(); });
}

// Code that builds without the plugin must build with it. So a __builtin_constant_p is left to GCC
// if answering it could keep a hazard alive. While such a query is open, any fold could make GCC
// itself answer true, so the tests wait for the next attempt.
void Planner::protect_builtins() {
  const auto is_builtin = [](const Answer &answer) { return !answer.query.is_late; };
  if (std::none_of(plan_.answers.begin(), plan_.answers.end(), is_builtin) &&
      (open_builtins_.empty() || (plan_.tests.empty() && plan_.dead_cases.empty())))
    return;
  const Hazards hazards(function_);
  const auto precedes_hazard = [&](const Query &query) {
    return hazards.can_follow(gimple_bb(query.statement));
  };
  if (std::any_of(open_builtins_.begin(), open_builtins_.end(), precedes_hazard) ||
      drop_hazardous_answers(hazards)) {
    drop_tests();
    drop_hazardous_answers(hazards);
  }
}

// Returns whether there were any.
bool Planner::drop_hazardous_answers(const Hazards &hazards) {
  std::map<int, edge> taken;
  for (const DecidedTest &test : plan_.tests)
    if (basic_block block = gimple_bb(test.statement); gimple_code(test.statement) == GIMPLE_COND)
      taken[block->index] =
          find_taken_edge(block, constant_boolean_node(test.outcome, boolean_type_node));
  const std::size_t before = plan_.answers.size();
  erase_where(plan_.answers, [&](const Answer &answer) {
    const gimple *hazard = answer.query.is_late
                               ? nullptr
                               : hazards.survivor(answer.query, answer.value, decided_, taken);
    if (hazard)
      remark_missed(facts::user_location(answer.query.statement), "builtin-left-to-gcc",
                    std::string("left __builtin_constant_p to GCC: a true answer could keep ") +
                        (is_gimple_call(hazard)              ? "a call"
                         : gimple_code(hazard) == GIMPLE_ASM ? "an asm"
                                                             : "a symbol") +
                        " that may not build, on line " + line_of(hazard));
    return hazard != nullptr;
  });
  return plan_.answers.size() < before;
}

} // namespace cleave::fold_pass
