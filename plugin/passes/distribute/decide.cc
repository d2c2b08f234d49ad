#include "passes/distribute/decide.h"

#include "gcc/options.h"
#include "gcc/work.h"
#include "model/describe.h"
#include "model/domain.h"
#include "model/guard/compact.h"
#include "model/guard/overflow.h"
#include "model/plan/tuning.h"
#include "model/schedule/print.h"
#include "model/schedule/verify.h"
#include "model/simplify/gates.h"
#include "model/simplify/idle_loops.h"
#include "model/simplify/overlap.h"
#include "model/simplify/promote.h"
#include "model/simplify/push_inward.h"
#include "model/simplify/reload.h"
#include "model/simplify/scratch.h"
#include "model/simplify/speculate.h"
#include "model/simplify/stores.h"
#include "model/simplify/unit_stride.h"
#include "passes/distribute/weight.h"

namespace cleave {
namespace {

bool is_dumping() { return dump_file && (dump_flags & TDF_DETAILS); }

template <typename... Parts> void show(const Nest &nest, const Parts &...parts) {
  if (is_dumping())
    fputs(dump(nest, parts...).c_str(), dump_file);
}

class Decider {
public:
  Decider(Decision &decision, const LiftOptions &options, const Variant &variant,
          const StackRoom &stack)
      : decision_(decision), lifted_(decision.lifted), nest_(lifted_.nest), options_(options),
        variant_(variant), stack_(stack) {}

  MaybeRefusal run() {
    if (MaybeRefusal refusal = lift(lifted_, options_))
      return refusal;
    if (decision_.keeps_checks() && lifted_.removed_checks.empty())
      return Refusal{"check-depends-on-data", "all its checks depend on data"};
    if (options_.reorder)
      drop_implied_gates(nest_, lifted_.assumptions);
    const bool reloaded = reload_carried_elements(nest_);
    const bool reshaped = options_.reorder && reshape();
    if (has_sequels() && (decision_.assumes_unit_strides || decision_.borders.any()))
      return Refusal{"no-faster-order", "cost: each of the loops needs a version of its own"};
    if (MaybeRefusal refusal = resolve_overlaps(nest_, lifted_.assumptions, !options_.reorder))
      return refusal;
    if (options_.reorder && nest_.loops.size() > 1 && current_machine().lane_bytes)
      speculate_loads(nest_, lifted_.assumptions);
    lifted_.assumptions.publish();
    note_surveys();
    const std::set<Variable> extremes = scanned_extremes(nest_, lifted_.assumptions.terms());
    note_scans(extremes);
    if (MaybeRefusal refusal = admits_only_short_loops())
      return refusal;

    if (options_.reorder) {
      merge_stores(nest_, [&](TypeId type) { return new_select(lifted_, type); });
      gate_idle_loops(nest_);
      push_factors_inward(nest_);
    }
    Dependences found = promote_accumulators(nest_, lifted_.solver);
    if (std::none_of(nest_.statements.begin(), nest_.statements.end(),
                     [](const Statement &statement) { return statement.loop != none; }))
      return Refusal{"only-counts", "it only counts"};
    for (const StatementId id : nest_.statement_ids())
      if (nest_.statements[id].access.reads_ahead)
        return Refusal{"may-overlap", describe(nest_, id) +
                                          " is from the next iteration's row, which may not exist"};
    if (options_.group)
      if (MaybeRefusal refusal = expand(found))
        return refusal;
    const Dependences &dependences = decision_.dependences.emplace(std::move(found));
    show(nest_);
    show(nest_, dependences);

    if (lifted_.solver.reached())
      return Refusal{"past-limit", ""};

    // GCC's own tests for overlap cannot bound a gather, as a scan does.
    if (MaybeRefusal refusal =
            plan(dependences, reloaded || reshaped || lifted_.cursors || !extremes.empty()))
      return refusal;
    show(nest_, decision_.layout());

    if (MaybeRefusal refusal = make_guard())
      return refusal;
    show(nest_, decision_.guard);
    return check_schedule();
  }

private:
  bool has_sequels() const { return !lifted_.region.sequels.empty(); }

  // Returns whether that has made the model simpler than GCC would make the source.
  bool reshape() {
    // GCC splits a single loop at a test of its counter too.
    const bool gcc_splits =
        flag_split_loops && nest_.loops.size() == 1 &&
        std::all_of(nest_.statements.begin(), nest_.statements.end(), [](const Statement &it) {
          return !it.accesses_memory() || it.access.affine();
        });
    if (variant_.unit_strides && !lifted_.peeled)
      decision_.assumes_unit_strides = assume_unit_strides(nest_, lifted_.assumptions);
    if (variant_.borders)
      decision_.borders = separate_borders(nest_, lifted_.assumptions);
    // At -O3 it makes its own version for a stride of 1.
    return (decision_.assumes_unit_strides && !flag_version_loops_for_strides) ||
           (decision_.borders.any() && !gcc_splits);
  }

  // What had to be assumed, as that two streams in one array never meet, may hold only where a loop
  // has next to nothing to do. A plan for that would be of no use.
  MaybeRefusal admits_only_short_loops() {
    const LoopId loop =
        forced() || lifted_.region.checks ? LoopId(none) : lifted_.assumptions.short_loop();
    if (loop == none)
      return std::nullopt;
    return Refusal{"too-few-iterations",
                   "cost: a new version would be valid only if the loop at line " +
                       std::to_string(nest_.loops[loop].line) + " had at most " +
                       counted(Assumptions::few, "iteration")};
  }

  void note_surveys() {
    for (const GuardTerm &term : lifted_.assumptions.terms())
      for (RowTable &table : nest_.tables)
        table.is_surveyed |= term.first.object == table.rows || term.second.object == table.rows;
  }

  void note_scans(const std::set<Variable> &extremes) {
    for (const Symbol &symbol : nest_.symbols)
      if (symbol.kind == Symbol::Kind::Element &&
          std::any_of(extremes.begin(), extremes.end(), [&](Variable it) {
            return std::count(symbol.operands.begin(), symbol.operands.end(),
                              Polynomial::variable(it));
          }))
        for (const LoopId loop : nest_.loop_ids())
          nest_.loops[loop].scans += (symbol.varies & only(loop)) != 0;
  }

  unsigned overlap_checks() const {
    const std::vector<GuardTerm> &terms = lifted_.assumptions.terms();
    return std::count_if(terms.begin(), terms.end(),
                         [](const GuardTerm &term) { return term.kind == GuardTerm::Kind::Apart; });
  }

  // Replaces the scratch arrays by buffers, and DEPENDENCES by those that are left.
  MaybeRefusal expand(Dependences &dependences) {
    const std::vector<ObjectId> arrays = scratch_arrays(nest_, lifted_.solver);
    if (arrays.empty())
      return no_gain();
    rival_pace_ = best_pace(context_with(dependences), plan_options(false));
    for (const Expansion &it : expand_scratch(nest_, lifted_.assumptions, arrays, options_.group,
                                              std::min(stack_.buffer_bytes, stack_.frame_bytes),
                                              ObjectId(lifted_.objects.size()))) {
      add_buffer(lifted_, it.element, it.bytes);
      scratch_bytes_ += it.bytes;
    }
    if (!scratch_bytes_)
      return no_gain();
    dependences = find_dependences(nest_, {}, lifted_.solver);
    return std::nullopt;
  }

  static Refusal no_gain() {
    return {"no-faster-order", "cost: expanding its scratch arrays gains nothing"};
  }

  Context context_with(const Dependences &dependences) const {
    return {nest_, std::vector<Dependences>{dependences}, current_machine()};
  }

  PlanOptions plan_options(bool simplified) const {
    PlanOptions options;
    options.buffer_bytes = stack_.buffer_bytes - scratch_bytes_;
    options.frame_bytes = stack_.frame_bytes - scratch_bytes_;
    options.outer_levels = scratch_bytes_ ? 2 : 1;
    options.stack_limit = stack_.limit;
    options.force = forced();
    options.seed = force_seed();
    options.must_fuse = has_sequels();
    options.keep_order = !options_.reorder;
    options.simplified = lifted_.region.checks || simplified || scratch_bytes_ ||
                         (nest_.loops.size() == 1 && (lifted_.peeled || lifted_.region.is_prefix));
    options.has_lost_tests = simplified && decision_.borders.any();
    options.keeps_tests = !variant_.borders;
    options.worthwhile = lifted_.region.checks;
    options.overlap_checks = overlap_checks();
    options.runs = Weights::runs(lifted_.region.root);
    options.is_repeated = decision_.is_repeated;
    options.share = decision_.share;
    options.dilution = decision_.dilution;
    return options;
  }

  MaybeRefusal plan(const Dependences &dependences, bool simplified) {
    std::string log;
    PlanOptions options = plan_options(simplified);
    options.log = is_dumping() ? &log : nullptr;
    Result<Plan> made = make_plan(context_with(dependences), options);
    if (is_dumping())
      fputs(log.c_str(), dump_file);
    if (!made)
      return made.refusal();
    // With a scratch array as it is, the inner loops may run in vectors by themselves.
    if (scratch_bytes_ && !forced() && made->pace * tuning::least_speed_up > rival_pace_)
      return no_gain();
    decision_.plan = std::move(*made);
    decision_.plan.stack_bytes += scratch_bytes_;
    return std::nullopt;
  }

  MaybeRefusal check_schedule() {
    const Layout &layout = decision_.layout();
    std::optional<Storage> storage = Storage::assign(nest_, layout);
    const std::optional<Violation> violation =
        storage ? verify(nest_, layout, *storage, lifted_.solver) : Violation{Rule::InputsArrive};
    if (violation)
      return rejection(*violation);
    decision_.storage = std::move(*storage);
    decision_.facts = find_loop_facts(nest_, layout, lifted_.solver);
    return std::nullopt;
  }

  // The planner should never get this far with an illegal schedule, so a test must not miss it.
  Refusal rejection(const Violation &violation) const {
    std::string why =
        std::string("the planned schedule breaks the rule '") + rule_name(violation.rule) + "'";
    if (violation.first != none)
      why += " for " + describe(nest_, violation.first);
    if (violation.second != none)
      why += " and " + describe(nest_, violation.second);
    if ((forced() || flag_checking) && !lifted_.solver.reached())
      error_at(lifted_.region.loops[first_loop].location(), "cleave: %s", why.c_str());
    return {"plan-rejected", why};
  }

  // Everything from which a bound of a generated loop is computed.
  std::vector<Affine> loop_rows() const {
    std::vector<Affine> rows;
    const auto add = [&](const std::vector<Affine> &more) {
      std::copy_if(more.begin(), more.end(), std::back_inserter(rows),
                   [&](const Affine &row) { return !std::count(rows.begin(), rows.end(), row); });
    };
    for (const LoopId loop : nest_.loop_ids())
      add(own_bounds(nest_, loop));
    for (const NodeId id : decision_.layout().nodes())
      add(decision_.layout().node(id).rows);
    return rows;
  }

  // A triangle was priced as half of a square. Most runs of `for (j = i; j < m; j++)` are empty if
  // `i` goes far beyond `m`.
  void require_half_full(LoopId id) {
    constexpr long slack = 16;
    const Loop &loop = nest_.loops[id];
    if (!is_triangular(nest_, loop) || loop.is_part)
      return;
    Assumptions &assumptions = lifted_.assumptions;
    const Polynomial trips = nest_.expand(loop.trips());
    const Where around{loop.parent, 0, {}};
    const std::optional<Polynomial> least = assumptions.least(trips, around);
    const std::optional<Polynomial> most = assumptions.greatest(trips, around);
    if (least && most && !assumptions.proves(trips + Polynomial(slack), around))
      assumptions.require(*least + *most, {});
  }

  // Makes the guard turn away the sizes for which the plan does not pay.
  MaybeRefusal require_sizes() {
    Assumptions &assumptions = lifted_.assumptions;
    const Plan &plan = decision_.plan;
    for (const LoopId id : nest_.loop_ids()) {
      const Loop &loop = nest_.loops[id];
      if (plan.speed_up > 0 && !forced())
        require_half_full(id);
      if (plan.fewest_trips[id] <= 1)
        continue;
      const std::optional<Polynomial> longest =
          assumptions.greatest(nest_.expand(loop.trips()), Where{loop.parent, 0, {}});
      if (longest && !assumptions.require(*longest - Polynomial(plan.fewest_trips[id]), {}))
        return Refusal{"too-few-iterations",
                       "cost: it has fewer than " + counted(plan.fewest_trips[id], "iteration")};
    }
    const auto excess = [&](const Volume &volume) {
      Polynomial product = 1;
      for (const Affine &factor : volume.factors)
        product = product * nest_.expand(factor);
      return product - Polynomial(volume.limit);
    };
    if (plan.least_volume && !assumptions.require(excess(*plan.least_volume), {}))
      return Refusal{"no-faster-order",
                     "cost: its data fit the caches, where no other order is faster"};
    if (plan.most_volume && !assumptions.require(-excess(*plan.most_volume), {}))
      return Refusal{"no-faster-order",
                     "cost: its data outgrow the caches, where no other order is faster"};
    assumptions.publish();
    return std::nullopt;
  }

  MaybeRefusal make_guard() {
    const std::size_t needed = lifted_.assumptions.terms().size();
    if (MaybeRefusal refusal = require_sizes())
      return refusal;
    // Short runs should pay for as few tests as can be, but only after the tests that allow loads.
    std::vector<GuardTerm> terms = lifted_.assumptions.terms();
    const auto branch = [](const GuardTerm &term) { return term.kind == GuardTerm::Kind::Branch; };
    std::rotate(std::find_if(terms.rbegin(), terms.rend(), branch).base(),
                terms.begin() + static_cast<long>(needed), terms.end());

    const std::optional<std::vector<GuardTerm>> narrow =
        current_machine().is_small ? fit_in_words(nest_, terms, loop_rows()) : std::nullopt;
    Result<std::vector<GuardTerm>> guard =
        narrow ? *narrow : make_overflow_free(nest_, terms, loop_rows());
    if (!guard)
      return guard.refusal();
    *guard = compacted(nest_, std::move(*guard));
    if (guard->size() > limit_of(Limit::GuardTerms))
      return Refusal{"past-limit",
                     "it would need more than " + counted(limit_of(Limit::GuardTerms), "test") +
                         " at run time (limit " + limit_name(Limit::GuardTerms) + ")"};
    decision_.guard = std::move(*guard);
    return std::nullopt;
  }

  Decision &decision_;
  Lifted &lifted_;
  Nest &nest_;
  const LiftOptions &options_;
  Variant variant_;
  StackRoom stack_;
  unsigned long scratch_bytes_ = 0;
  double rival_pace_ = 0; // Of the nest before its scratch arrays were expanded.
};

} // namespace

MaybeRefusal decide(Decision &decision, const LiftOptions &options, const Variant &variant,
                    const StackRoom &stack) {
  MaybeRefusal refusal = Decider(decision, options, variant, stack).run();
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
