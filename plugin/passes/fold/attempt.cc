#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "gcc/blocks.h"
#include "gcc/integers.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "passes/fold/attempt.h"
#include "passes/fold/constants.h"
#include "passes/fold/hazards.h"
#include "passes/fold/plan.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned most_switch_edges = 16;
// Checks get this fraction of max-prover-steps, but no fewer steps than everyday proofs take.
constexpr unsigned long check_share_divisor = 16;
constexpr unsigned long fewest_check_steps = 25000;
// A ration of steps is for a small function, and grows by as much for each this many statements.
constexpr unsigned long statements_per_ration = 2000;
// The second attempt finds little that the first did not, so its rations are this many times
// smaller.
constexpr unsigned long second_ration_divisor = 4;
// How often the last attempt follows up true answers that may lead to others.
constexpr unsigned most_last_rounds = 16;

class Planner {
public:
  Planner(function *fn, Prover &prover) : function_(fn), prover_(prover) {}

  // The literal that QUERY's argument is proved to be, or null.
  tree prove_constant(const Query &query) {
    basic_block block = gimple_bb(query.statement);
    // Floats and vectors are constant if the integers that they are made of are.
    return literal_of(query.argument, block, [&](tree name, basic_block) {
      const std::optional<Integer> value = prover_.value_of(name, block);
      // An address is never put in place of a pointer, which would lose what it points into.
      if (!value || (POINTER_TYPE_P(TREE_TYPE(name)) && *value != 0))
        return NULL_TREE;
      return constant(TREE_TYPE(name), *value);
    });
  }

  void consider_query(const Query &query) {
    if (tree value = prove_constant(query))
      plan_.answers.push_back({query, value, {}});
    else if (!query.is_late)
      open_builtins_.push_back(query);
    else if (holds_trap(query))
      plan_.answers.push_back(
          {query, NULL_TREE, Reason{"query-could-trap", "it could trap, so it cannot wait"}});
  }

  void consider_check(const Test &check) {
    if (prover_.can_work_in(gimple_bb(check.statement)) &&
        consider_test(check, Promise::Slight, Effort::Full))
      return;
    if (const char *limit = prover_.limit_reached())
      remark_missed(check.statement, "proof-past-limit",
                    std::string("kept a check: its proof needs more than ") + limit);
  }

  // Returns false if a limit stopped it.
  bool consider_branches(const std::vector<Test> &branches, Effort effort) {
    for (const Test &branch : branches) {
      if (!prover_.can_work_in(gimple_bb(branch.statement))) {
        remark_missed(
            branch.statement, "proof-past-limit",
            std::string("stopped looking for dead branches: the function needs more than ") +
                prover_.limit_reached());
        return false;
      }
      if (forced())
        consider_test({branch.statement, std::nullopt}, Promise::Slight, Effort::Full);
      else
        consider_test(branch, Promise::Relation, effort);
    }
    return true;
  }

  // Code that builds without the plugin must build with it. So a __builtin_constant_p is left to
  // GCC if answering it could keep a hazard alive. While such a query is open, any fold could make
  // GCC itself answer true, so the tests wait for the next attempt.
  void protect_builtins() {
    const auto is_builtin = [](const Answer &answer) { return !answer.query.is_late; };
    std::vector<Answer> &answers = plan_.answers;
    if (open_builtins_.empty() && std::none_of(answers.begin(), answers.end(), is_builtin))
      return;
    const Hazards hazards(function_);
    const auto precedes_hazard = [&](const Query &query) {
      return hazards.can_follow(gimple_bb(query.statement));
    };
    bool must_wait = std::any_of(open_builtins_.begin(), open_builtins_.end(), precedes_hazard);
    if (!must_wait)
      must_wait = drop_hazardous_answers(hazards);
    if (must_wait) {
      plan_.tests.clear();
      decided_.clear();
      plan_.dead_cases.clear();
      drop_hazardous_answers(hazards);
    }
  }

  Plan take_plan() { return std::move(plan_); }

private:
  // Returns false if a proof was sought and not found.
  bool consider_test(const Test &test, Promise needed, Effort effort) {
    if (gswitch *choice = dyn_cast<gswitch *>(test.statement)) {
      consider_switch(choice, needed, effort);
      return true;
    }
    const Comparison comparison = comparison_in(test.statement);
    basic_block block = gimple_bb(test.statement);
    if (prover_.promise_of(comparison, block) < needed || is_settled(comparison.lhs))
      return true;
    const std::optional<bool> outcome = prover_.decide(comparison, block, effort, test.expected);
    if (!outcome)
      return false;
    plan_.tests.push_back({test.statement, *outcome});
    if (tree result = gimple_get_lhs(test.statement))
      decided_[SSA_NAME_VERSION(result)] = constant_boolean_node(*outcome, TREE_TYPE(result));
    return true;
  }

  // Whether VALUE only combines comparisons that are already planned, so that GCC will fold it.
  bool is_settled(tree value) const {
    if (decided_.empty() || TREE_CODE(TREE_TYPE(value)) != BOOLEAN_TYPE)
      return false;
    return literal_of(value, nullptr, [&](tree name, basic_block) {
      const auto found = decided_.find(SSA_NAME_VERSION(name));
      return found == decided_.end() ? NULL_TREE : found->second;
    });
  }

  void consider_switch(gswitch *choice, Promise needed, Effort effort) {
    basic_block block = gimple_bb(choice);
    tree index = gimple_switch_index(choice);
    if (EDGE_COUNT(block->succs) > most_switch_edges ||
        prover_.promise_of({EQ_EXPR, index, build_zero_cst(TREE_TYPE(index))}, block) < needed)
      return;
    std::vector<edge> dead;
    for (edge way : block->succs)
      if (!is_assumption(way->dest) && prover_.is_never_taken(way, effort))
        dead.push_back(way);
    if (dead.size() < EDGE_COUNT(block->succs))
      plan_.dead_cases.insert(plan_.dead_cases.end(), dead.begin(), dead.end());
  }

  // Returns whether there were any.
  bool drop_hazardous_answers(const Hazards &hazards) {
    std::map<int, edge> taken;
    for (const auto &[test, outcome] : plan_.tests)
      if (gimple_code(test) == GIMPLE_COND)
        taken[gimple_bb(test)->index] =
            find_taken_edge(gimple_bb(test), constant_boolean_node(outcome, boolean_type_node));
    const auto is_hazardous = [&](const Answer &answer) {
      if (answer.query.is_late)
        return false;
      const gimple *hazard = hazards.survivor(answer.query, answer.value, decided_, taken);
      if (hazard)
        remark_missed(answer.query.statement, "builtin-left-to-gcc",
                      std::string("left __builtin_constant_p to GCC: a true answer could keep ") +
                          (is_gimple_call(hazard) ? "a call" : "an asm") +
                          " that may not compile, on line " +
                          std::to_string(gimple_lineno(hazard)));
      return hazard != nullptr;
    };
    std::vector<Answer> &answers = plan_.answers;
    const std::size_t before = answers.size();
    answers.erase(std::remove_if(answers.begin(), answers.end(), is_hazardous), answers.end());
    return answers.size() < before;
  }

  function *function_;
  Prover &prover_;
  Plan plan_;
  std::vector<Query> open_builtins_;
  // The results of the comparisons in the plan, by SSA version.
  std::map<unsigned, tree> decided_;
};

// The prover takes undefined behaviour not to happen, and the sanitizer is there to show it.
bool may_fold_tests(function *fn) { return !sanitize_flags_p(SANITIZE_UNDEFINED, fn->decl); }

// The steps that a small function may lose on failed proofs of checks, or of queries.
unsigned long check_steps() {
  const unsigned long total = limit_of(Limit::ProverSteps);
  return std::max(total / check_share_divisor, std::min(total, fewest_check_steps));
}

unsigned long ration_of(Limit limit, unsigned long statements, Stage stage) {
  const unsigned long base = limit == Limit::ProverSteps ? check_steps() : limit_of(limit);
  const unsigned long steps = base + base * statements / statements_per_ration;
  return stage == Stage::First ? steps : steps / second_ration_divisor;
}

bool fold_tests_and_queries(function *fn, Stage stage) {
  const Sites sites = find_sites(fn);
  if (!sites.queries.empty())
    calculate_dominance_info(CDI_DOMINATORS);
  Prover prover(fn);
  Planner planner(fn, prover);
  const auto ration = [&](Limit limit) {
    if (!forced())
      prover.ration(ration_of(limit, sites.statements, stage), limit);
  };
  ration(Limit::ProverSteps);
  for (const Query &query : sites.queries)
    if (query.is_late || stage == Stage::First)
      planner.consider_query(query);
  if (may_fold_tests(fn)) {
    ration(Limit::ProverSteps);
    for (const Test &check : sites.checks)
      planner.consider_check(check);
    ration(Limit::BranchSteps);
    if (planner.consider_branches(sites.guards,
                                  stage == Stage::First ? Effort::Full : Effort::Quick))
      planner.consider_branches(sites.branches, Effort::Quick);
  }
  planner.protect_builtins();
  return carry_out(planner.take_plan(), prover);
}

// Folds the branches that depend only on constants, such as the answers just given.
void fold_constant_branches(function *fn) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    gcond *branch = test_ending(block);
    edge way = branch ? edge_taken(block, [](tree, basic_block) { return NULL_TREE; }) : nullptr;
    if (!way)
      continue;
    if (way->flags & EDGE_TRUE_VALUE)
      gimple_cond_make_true(branch);
    else
      gimple_cond_make_false(branch);
    update_stmt(branch);
  }
}

// Gives true answers for as long as they expose more, and then answers the rest with 0.
bool settle_queries(function *fn) {
  for (unsigned round = 1;; ++round) {
    std::vector<Query> waiting = late_queries(fn);
    if (waiting.empty())
      return round > 1;
    calculate_dominance_info(CDI_DOMINATORS);
    Prover prover(fn);
    Planner planner(fn, prover);
    Plan plan;
    std::vector<Answer> refusals;
    for (const Query &query : waiting)
      if (tree value = planner.prove_constant(query))
        plan.answers.push_back({query, value, {}});
      else
        refusals.push_back(
            {query, NULL_TREE, Reason{"query-not-constant", "it is not proved to have one value"}});
    if (plan.answers.empty() || round == most_last_rounds)
      plan.answers.insert(plan.answers.end(), refusals.begin(), refusals.end());
    carry_out(std::move(plan), prover);
    fold_constant_branches(fn);
    cleanup_tree_cfg(TODO_update_ssa);
    if (need_ssa_update_p(fn))
      update_ssa(TODO_update_ssa);
  }
}

} // namespace

bool attempt(function *fn, Stage stage) {
  return stage == Stage::Last ? settle_queries(fn) : fold_tests_and_queries(fn, stage);
}

} // namespace cleave::fold_pass
