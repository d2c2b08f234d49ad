#include "passes/distribute/decide.h"

#include "gcc/work.h"
#include "gcc/options.h"
#include "model/describe.h"
#include "model/domain.h"
#include "model/guard/overflow.h"
#include "model/simplify/overlap.h"
#include "model/plan/planner.h"
#include "model/simplify/promote.h"
#include "model/simplify/reload.h"
#include "model/schedule/verify.h"

namespace cleave {
namespace {

template <typename... Parts> void show(const Nest &nest, const Parts &...parts) {
  if (dump_file && (dump_flags & TDF_DETAILS))
    fputs(dump(nest, parts...).c_str(), dump_file);
}

class Decider {
public:
  Decider(Decision &decision, const LiftOptions &options, const StackRoom &stack)
      : decision_(decision), lifted_(decision.lifted), nest_(lifted_.nest), options_(options),
        stack_(stack) {}

  MaybeRefusal run() {
    if (MaybeRefusal refusal = lift(lifted_, options_))
      return refusal;
    const bool reloaded = reload_carried_elements(nest_);
    if (MaybeRefusal refusal = resolve_overlaps(nest_, lifted_.assumptions, !options_.reorder))
      return refusal;
    lifted_.assumptions.publish();

    Dependences found = promote_accumulators(nest_, lifted_.solver);
    if (std::none_of(nest_.statements.begin(), nest_.statements.end(),
                     [](const Statement &statement) { return statement.loop != none; }))
      return Refusal{"it only counts"};
    const Dependences &dependences = decision_.dependences.emplace(std::move(found));
    show(nest_);
    show(nest_, dependences);

    if (lifted_.solver.reached())
      return Refusal{};

    const Context context(nest_, dependences, current_machine());
    Result<Plan> plan = make_plan(context, plan_options(reloaded));
    if (!plan)
      return plan.refusal();
    decision_.schedule = std::move(plan->schedule);
    decision_.force_vectorize = !context.machine.stock_vectorizes;
    show(nest_, decision_.schedule);

    if (MaybeRefusal refusal = check_schedule())
      return refusal;
    if (MaybeRefusal refusal = make_guard(plan->fewest_trips))
      return refusal;
    show(nest_, decision_.guard);
    summarise();
    return std::nullopt;
  }

private:
  unsigned overlap_checks() const {
    const std::vector<GuardTerm> &terms = lifted_.assumptions.terms();
    return std::count_if(terms.begin(), terms.end(),
                         [](const GuardTerm &term) { return term.kind == GuardTerm::Kind::Apart; });
  }

  PlanOptions plan_options(bool reloaded) const {
    PlanOptions options;
    options.stack_bytes = stack_.bytes;
    options.stack_limit = stack_.limit;
    options.solver = &lifted_.solver;
    options.force = forced();
    options.keep_order = !options_.reorder;
    options.simplified = lifted_.region.checks || lifted_.peeled || reloaded;
    options.worthwhile = lifted_.region.checks;
    options.overlap_checks = overlap_checks();
    return options;
  }

  MaybeRefusal check_schedule() {
    std::optional<Storage> storage = assign_storage(nest_, decision_.schedule);
    if (!storage)
      return Refusal{"the planned schedule has no place for one of its values"};
    decision_.storage = std::move(*storage);
    if (MaybeRefusal refusal = verify(nest_, decision_.schedule, decision_.storage, lifted_.solver))
      return refusal;
    decision_.liberties = find_liberties(nest_, decision_.storage, lifted_.solver);
    return std::nullopt;
  }

  // Everything from which a bound of a generated loop is computed.
  std::vector<Affine> loop_rows() const {
    std::vector<Affine> rows;
    for (LoopId loop = 0; loop < nest_.loops.size(); loop++)
      for (const Affine &row : own_bounds(nest_, loop))
        rows.push_back(row);
    for (const Leaf &leaf : decision_.storage.leaves)
      for (const Affine &row : leaf.range())
        if (!std::count(rows.begin(), rows.end(), row))
          rows.push_back(row);
    return rows;
  }

  MaybeRefusal make_guard(const std::vector<unsigned> &fewest_trips) {
    Assumptions &assumptions = lifted_.assumptions;
    const std::size_t needed = assumptions.terms().size();
    for (LoopId id = 0; id < nest_.loops.size(); id++) {
      const Loop &loop = nest_.loops[id];
      if (fewest_trips[id] <= 1)
        continue;
      const std::optional<Polynomial> longest = assumptions.greatest(
          nest_.expand(loop.upper - loop.lower + Affine(1)), Where{loop.parent, 0, {}});
      if (longest && !assumptions.require(*longest - Polynomial(long{fewest_trips[id]}), {}))
        return Refusal{"cost: it has fewer than " + counted(fewest_trips[id], "iteration")};
    }
    // Short runs should pay for as few tests as can be, but only after the tests that allow loads.
    std::vector<GuardTerm> terms = assumptions.terms();
    const auto branch = [](const GuardTerm &term) { return term.kind == GuardTerm::Kind::Branch; };
    std::rotate(std::find_if(terms.rbegin(), terms.rend(), branch).base(),
                terms.begin() + static_cast<long>(needed), terms.end());

    Result<std::vector<GuardTerm>> guard = make_overflow_free(nest_, terms, loop_rows());
    if (!guard)
      return guard.refusal();
    if (guard->size() > limit_of(Limit::GuardTerms))
      return Refusal{"it would need more than " + counted(limit_of(Limit::GuardTerms), "test") +
                     " at run time (limit " + limit_name(Limit::GuardTerms) + ")"};
    decision_.guard = std::move(*guard);
    return std::nullopt;
  }

  void summarise() {
    std::vector<std::string> phrases = describe_changes(nest_, decision_.schedule);
    if (lifted_.peeled)
      phrases.insert(phrases.begin(), "peeled " + counted(lifted_.peeled, "iteration"));
    if (lifted_.region.checks)
      phrases.insert(phrases.begin(), "removed " + counted(lifted_.region.checks, "check"));
    if (phrases.empty())
      phrases.emplace_back("versioned for the vectorizer");
    for (const std::string &phrase : phrases)
      decision_.summary += (decision_.summary.empty() ? "" : ", ") + phrase;
    if (!decision_.guard.empty())
      decision_.summary += ", behind " + counted(decision_.guard.size(), "run-time test");
  }

  Decision &decision_;
  Lifted &lifted_;
  Nest &nest_;
  const LiftOptions &options_;
  StackRoom stack_;
};

} // namespace

MaybeRefusal decide(Decision &decision, const LiftOptions &options, const StackRoom &stack) {
  MaybeRefusal refusal = Decider(decision, options, stack).run();
  if (!decision.lifted.solver.reached())
    return refusal;
  // The dependences are mostly guesses by now.
  decision.dependences.reset();
  if (decision.lifted.solver.which() == SolverLimit::Reached::Nest)
    return Refusal{"past-limit", "all the questions about it take the solver more than " +
                                     counted(limit_of(Limit::NestSteps), "step") + " (limit " +
                                     limit_name(Limit::NestSteps) + ")"};
  return Refusal{"past-limit", "a question about it takes the solver more than " +
                                   counted(limit_of(Limit::SolverSteps), "step") + " (limit " +
                                   limit_name(Limit::SolverSteps) + ")"};
}

} // namespace cleave
