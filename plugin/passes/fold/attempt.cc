#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "gcc/blocks.h"
#include "gcc/options.h"
#include "passes/fold/attempt.h"
#include "passes/fold/constants.h"
#include "passes/fold/instrumented.h"
#include "passes/fold/loop_entries.h"
#include "passes/fold/planner.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

// Checks get this fraction of max-prover-steps, but no fewer steps than everyday proofs take.
constexpr unsigned long check_share_divisor = 16;
constexpr unsigned long fewest_check_steps = 25000;
// A budget is for a small function, and grows by as much for each this many statements.
constexpr unsigned long statements_per_budget = 2000;
// A second try finds little that the first did not, so its budget is this many times smaller.
// Checks may instead have what their first try left.
constexpr unsigned long second_try_divisor = 4;
// How often the last attempt follows up true answers that may lead to others.
constexpr unsigned most_last_rounds = 16;

// A check is there to catch a subscript that is out of range, so no proof may assume that none is.
constexpr Premises of_language{/*is_defined=*/true, /*subscripts_fit=*/false,
                               /*tests_are_evaluated=*/true};
// The checks of a sanitizer, and tests for overflow, are there to catch the rest too.
constexpr Premises of_machine{false, false, false};

// The steps that a small function may lose on failed proofs of checks, or of queries.
unsigned long check_steps() {
  const unsigned long total = limit_of(Limit::ProverSteps);
  return std::max(total / check_share_divisor, std::min(total, fewest_check_steps));
}

// What the first attempt at the current function left of its budget for checks.
unsigned long spare_check_steps = 0;

// The first attempt or the second.
class Attempt {
public:
  Attempt(function *fn, Stage stage)
      : is_second_(stage == Stage::BeforeLoops), is_instrumented_(catches_undefined_behaviour(fn)),
        sites_(find_sites(fn)), language_(fn, of_language), machine_(fn, of_machine), planner_(fn) {
  }

  // The compiler's checks wait for the second attempt. By then GCC's value-range propagation has
  // removed the easy ones, and also the tests that only an overflow could fail, on which a proof
  // should not rest. An overflow builtin cannot wait, as PRE may put its result in a complex PHI.
  bool run() {
    consider_queries();
    if (is_second_ || !is_instrumented_)
      consider_overflow_tests();
    if (is_second_)
      consider_implicit_checks();
    if (!is_instrumented_)
      consider_tests(language_, /*is_second_try=*/is_second_);
    else if (is_second_)
      consider_tests(machine_, /*is_second_try=*/false);
    const bool has_changed = carry_out(planner_.finish(), query_prover());
    return (is_second_ && remove_size_notes()) || has_changed;
  }

private:
  Prover &query_prover() { return is_instrumented_ ? machine_ : language_; }

  bool remove_size_notes() const {
    for (gimple *note : sites_.size_notes) {
      gimple_stmt_iterator at = gsi_for_stmt(note);
      gsi_remove(&at, true);
    }
    return !sites_.size_notes.empty();
  }

  void set_budget(Prover &prover, Limit limit, bool is_second_try, unsigned long spare = 0) const {
    const unsigned long base = limit == Limit::ProverSteps ? check_steps() : limit_of(limit);
    const unsigned long steps = base + base * sites_.statements / statements_per_budget;
    if (!forced())
      prover.budget_failures(is_second_try ? std::max(steps / second_try_divisor, spare) : steps,
                             limit);
  }

  void consider_queries() {
    if (sites_.queries.empty())
      return;
    calculate_dominance_info(CDI_DOMINATORS);
    set_budget(query_prover(), Limit::ProverSteps, is_second_);
    for (const Query &query : sites_.queries)
      if (query.is_late || !is_second_)
        planner_.consider_query(query, query_prover());
  }

  void consider_overflow_tests() {
    set_budget(machine_, Limit::ProverSteps, is_second_ && !is_instrumented_);
    for (const Test &check : sites_.overflow_tests)
      planner_.consider_check(check, machine_, /*is_last=*/is_second_);
  }

  void consider_implicit_checks() {
    set_budget(machine_, Limit::ProverSteps, /*is_second_try=*/false);
    for (const ImplicitCheck &check : sites_.implicit_checks)
      planner_.consider_check(check, machine_);
  }

  void consider_tests(Prover &prover, bool is_second_try) {
    set_budget(prover, Limit::ProverSteps, is_second_try, spare_check_steps);
    for (const Test &check : sites_.checks)
      planner_.consider_check(check, prover, /*is_last=*/is_second_);
    spare_check_steps = prover.steps_left_for_failures();
    set_budget(prover, Limit::BranchSteps, is_second_try);
    if (planner_.consider_branches(removable(sites_.guards), prover,
                                   is_second_try ? Effort::Quick : Effort::Full))
      planner_.consider_branches(removable(sites_.branches), prover, Effort::Quick);
  }

  // Until the second attempt, GCC has yet to give each loop a test of its own.
  std::vector<Test> removable(std::vector<Test> tests) const {
    if (is_second_ && !tests.empty()) {
      calculate_dominance_info(CDI_DOMINATORS);
      tests.erase(std::remove_if(tests.begin(), tests.end(),
                                 [](const Test &it) { return may_bound_loop(it.statement); }),
                  tests.end());
    }
    return tests;
  }

  const bool is_second_;
  const bool is_instrumented_;
  const Sites sites_;
  Prover language_;
  Prover machine_;
  Planner planner_;
};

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
    // Loops have been unswitched by now, so a branch may test what the program does not evaluate.
    Premises premises = catches_undefined_behaviour(fn) ? of_machine : of_language;
    premises.tests_are_evaluated = false;
    Prover prover(fn, premises);
    Plan plan;
    std::vector<Answer> refusals;
    for (const Query &query : waiting)
      if (tree value = prove_constant(query, prover))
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
  return stage == Stage::Last ? settle_queries(fn) : Attempt(fn, stage).run();
}

} // namespace cleave::fold_pass
