// The loop optimizer: distribution, interchange, fusion, lanes, and the removal of checks from
// loops.
//
//   for (i = 1; i < n; i++) {           if (n is large enough and the arrays are apart)
//     u[i] = v[i - 1] + w[i];     =>      for each strip {
//     v[i] = w[i] * x[i];                   for (i in strip) v[i] = w[i] * x[i];
//   }                                       for (i in strip) u[i] = v[i - 1] + w[i];
//                                         }
//                                       else the original loop
//
// Both new loops are vector loops, which is why it pays. The pass works in three phases:
//
//   1. Each nest is decided, from the outside in. If a loop is left alone, those inside get their
//   turn.
//   2. The new versions are generated, and the function is repaired once.
//   3. Each loop gets its remark, unless that must wait for GCC's vectorizer (settle.h).
#include "gcc/gcc.h"

#include "analysis/lift/sequels.h"
#include "emit/generate.h"
#include "emit/overread.h"
#include "emit/resume.h"
#include "emit/unchecked_copy.h"
#include "gcc/bisection.h"
#include "gcc/options.h"
#include "gcc/pass_timer.h"
#include "gcc/remarks.h"
#include "gcc/work.h"
#include "model/plan/explain.h"
#include "passes/distribute/pass.h"
#include "passes/distribute/settle.h"
#include "passes/distribute/versions.h"
#include "passes/distribute/weight.h"

namespace cleave {
namespace {

// What rules out a new version of LOOP whatever it holds, in a function with LOOP_COUNT loops.
MaybeRefusal unsuitable(class loop *loop, std::size_t loop_count) {
  constexpr unsigned checks = SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT;
  if ((flag_sanitize & ~(SANITIZE_LEAK | checks)) || flag_sanitize_coverage || profile_arc_flag)
    return Refusal{"instrumented",
                   "it is instrumented, and the order of its checks or counters is the report"};
  // GCC's own passes take more than linear time in the number of loops, and each version adds some.
  if (const unsigned most = limit_of(Limit::Loops); loop_count > most)
    return Refusal{"past-limit", "its function has more than " + counted(most, "loop") +
                                     " (limit " + limit_name(Limit::Loops) + ")"};
  if (forced())
    return std::nullopt;
  // A new version stays on one thread, as its strips share buffers and its vectors overlap.
  if (flag_tree_parallelize_loops > 1 &&
      !cgraph_node::get(current_function_decl)->parallelized_function)
    return Refusal{"parallelized", "-ftree-parallelize-loops may spread it over threads"};
  if (optimize_size)
    return Refusal{"not-for-speed", "the function is optimized for size"};
  if (optimize < 2)
    return Refusal{"not-for-speed", "loops are changed only at -O2 and above"};
  if (!optimize_loop_nest_for_speed_p(loop))
    return Refusal{"cold", "it is cold, so it is optimized for size"};
  return std::nullopt;
}

// The loops directly inside PARENT, in the order in which they were found in the source.
std::vector<class loop *> loops_inside(class loop *parent) {
  std::vector<class loop *> loops;
  for (class loop *inner = parent->inner; inner; inner = inner->next)
    loops.push_back(inner);
  std::sort(loops.begin(), loops.end(),
            [](class loop *a, class loop *b) { return a->num < b->num; });
  return loops;
}

// How often the hottest of LOOP and the loops inside it iterates.
profile_count hottest_count(const class loop *loop) {
  profile_count count = loop->header->count;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (const profile_count inside = hottest_count(inner); inside > count)
      count = inside;
  return count;
}

bool has_delegated_loop(const Layout &layout) {
  const IdRange<NodeId> nodes = layout.nodes();
  return std::any_of(nodes.begin(), nodes.end(), [&](NodeId id) {
    return layout.node(id).grouping.mode == Grouping::Mode::Delegated;
  });
}

class Distributor {
public:
  explicit Distributor(function *fn)
      : options_{pass_enabled(Pass::Fold, fn), pass_enabled(Pass::Distribute, fn)},
        loop_count_(loops_of(fn, 0).size()), stack_(stack_room(fn)), weights_(fn) {}

  // Each nest gets STEPS of the solver. Without MAY_COPY, a decision already rests on its blocks.
  void decide_inside(class loop *parent, unsigned long steps, bool may_copy = true) {
    const std::vector<class loop *> loops = loops_inside(parent);
    std::map<class loop *, std::unique_ptr<Decision>> fused =
        fuse_neighbours(loops, {limit_of(Limit::SolverSteps), steps});
    for (class loop *loop : loops) {
      if (const auto found = fused.find(loop); found != fused.end()) {
        if (found->second)
          accept(loop, std::move(found->second));
        continue;
      }
      if (dump_file)
        fprintf(dump_file, "\nLoop %d\n", loop->num);
      Versions made = take_up(loop, {limit_of(Limit::SolverSteps), steps}, may_copy);
      const bool has_unit_version = made.unit_stride != nullptr;
      if (has_unit_version)
        accept(loop, std::move(made.unit_stride));
      if (!made.refusal) {
        accept(loop, std::move(made.general));
        continue;
      }
      const std::size_t first_outcome = outcomes_.size();
      if (!has_unit_version)
        note_refusal(loop, *made.general, *made.refusal);
      // The loops inside ask many of the same questions again, so the whole nest stays within a
      // bound.
      const bool ran_out = made.general->lifted.solver.reached();
      decide_inside(loop, ran_out ? steps / 2 : steps, may_copy && !has_unit_version);
      if (!has_unit_version && !ran_out)
        go_around(*made.general, steps, first_outcome);
    }
  }

  // Returns whether the function has changed.
  bool emit_and_report() {
    for (Outcome &it : outcomes_)
      if (it.decision && it.decision->lifted.peeled &&
          !peel_first_iterations(it.decision->lifted)) {
        it.report.set_refusal(
            {"irregular-control-flow", "its first iterations could not be copied"});
        it.decision = nullptr;
      }
    for (Outcome &it : outcomes_)
      if (it.decision && it.decision->keeps_checks())
        make_copy(it);
      else if (it.decision && !it.decision->lifted.region.rings.empty())
        make_turns(it);
    const unsigned first_new_loop = number_of_loops(cfun);
    bool has_changed = false;
    for (Outcome &it : outcomes_) {
      has_changed |= it.decision != nullptr;
      if (it.choice)
        emit_copy(*it.decision, it.choice, it.report);
      else if (it.decision)
        emit(*it.decision, it.turns, it.report);
      else if (it.original)
        settle_later({it.report, {}, it.original});
      else
        it.report.publish();
    }
    if (has_changed) {
      finish_versions();
      prevent_overreads(first_new_loop);
    }
    return has_changed;
  }

private:
  struct Outcome {
    Report report;
    std::unique_ptr<Decision> decision; // Null if the loop is left alone.
    std::optional<int> original;        // Its number, if it is left to GCC's vectorizer.
    gcond *choice = nullptr;            // Ahead of a copy that keeps some checks.
    class loop *turns = nullptr;        // The copy of a loop with rings.
  };

  static dump_user_location_t location_of(class loop *loop) {
    return counted_location(loop_place(loop), loop->header->count);
  }

  // The decision for the first of each run of LOOPS that is fused, and null for the others in it.
  std::map<class loop *, std::unique_ptr<Decision>>
  fuse_neighbours(std::vector<class loop *> loops, SolverLimit::Steps steps) const {
    std::map<class loop *, std::unique_ptr<Decision>> fused;
    loops.erase(std::remove_if(loops.begin(), loops.end(),
                               [&](class loop *it) { return unsuitable(it, loop_count_); }),
                loops.end());
    if (!options_.reorder || loops.size() < 2)
      return fused;
    for (auto &[first, sequels] : runs_among(loops)) {
      if (dump_file)
        fprintf(dump_file, "\nLoop %d and the next %zu\n", first->num, sequels.size());
      auto decision = decide_fusion(first, sequels, weights_, steps, options_, stack_);
      if (!decision || !claim_transformation())
        continue;
      fused[first] = std::move(decision);
      for (const Sequel &sequel : sequels)
        fused[sequel.loop] = nullptr;
    }
    return fused;
  }

  Versions take_up(class loop *loop, SolverLimit::Steps steps, bool may_copy) const {
    if (MaybeRefusal refusal = unsuitable(loop, loop_count_))
      return {nullptr, std::make_unique<Decision>(loop, steps), refusal};
    LiftOptions options = options_;
    options.may_copy = may_copy;
    Versions made = decide_versions(loop, weights_, steps, options, stack_);
    // At a stride of 1 this loop is reached only for sizes that the nest around it has turned away.
    // There the many tests of a version with borders cost more than it gains.
    if (!may_copy && made.unit_stride && made.unit_stride->borders.any() && !forced())
      made.unit_stride = nullptr;
    if (made.unit_stride && !claim_transformation())
      made.unit_stride = nullptr;
    if (!made.refusal && !claim_transformation())
      made.refusal =
          Refusal{"transformation-limit", "the number of transformations has reached 'limit'"};
    return made;
  }

  // An inner loop gains more from a version of its own, so this is the last resort: it replaces the
  // outcomes from FIRST on, which are those of the REFUSED nest, if none of them is a change.
  void go_around(const Decision &refused, unsigned long steps, std::size_t first) {
    const auto own = outcomes_.begin() + static_cast<long>(first);
    if (std::any_of(own, outcomes_.end(), [](const Outcome &it) { return it.decision != nullptr; }))
      return;
    auto decision =
        decide_around(refused, weights_, {limit_of(Limit::SolverSteps), steps}, options_, stack_);
    if (!decision || !claim_transformation())
      return;
    outcomes_.erase(own, outcomes_.end());
    accept(refused.lifted.region.root, std::move(decision));
  }

  void accept(class loop *loop, std::unique_ptr<Decision> decision) {
    Report report(counted_location(location_of(loop).get_location_t(), hottest_count(loop)),
                  *decision);
    outcomes_.push_back({std::move(report), std::move(decision), {}});
  }

  void note_refusal(class loop *loop, const Decision &decision, const Refusal &refusal) {
    if (!options_.reorder || !remarks_wanted())
      return;
    Report report(location_of(loop), decision);
    report.set_refusal(refusal);
    outcomes_.push_back({std::move(report), nullptr,
                         counts_on_vectorizer(refusal) ? std::optional(loop->num) : std::nullopt});
  }

  static void make_copy(Outcome &outcome) {
    outcome.choice = copy_without_checks(outcome.decision->lifted);
    if (outcome.choice)
      return;
    outcome.report.set_refusal({"irregular-control-flow", "its control flow is irregular"});
    outcome.decision = nullptr;
  }

  static void make_turns(Outcome &outcome) {
    outcome.turns = copy_for_turns(outcome.decision->lifted.region.root);
    if (outcome.turns)
      return;
    outcome.report.set_refusal({"irregular-control-flow", "its control flow is irregular"});
    outcome.decision = nullptr;
  }

  static void emit_copy(const Decision &decision, gcond *choice, Report &report) {
    guard_copy(decision.lifted, decision.guard, choice);
    report.set_change(decision, {});
    report.publish();
  }

  void emit(const Decision &decision, class loop *turns, Report &report) const {
    const bool is_planned = !decision.plan.sketch.changes.empty();
    // A version without checks pays whatever becomes of its loops.
    const bool is_settled =
        !has_delegated_loop(decision.layout()) || forced() || decision.lifted.region.checks;
    const Emitted emitted =
        emit_version({decision.lifted,
                      decision.guard,
                      decision.layout(),
                      decision.storage,
                      decision.facts,
                      {is_planned, !current_machine().stock_vectorizes, stack_.frame},
                      is_settled ? std::nullopt : std::optional(next_placeholder()),
                      turns});
    if (is_planned)
      note_barriers();
    report.set_change(decision, emitted);
    if (is_settled)
      return report.publish();
    Unsettled unsettled{report};
    for (const auto &[loop, tag] : emitted.delegated)
      unsettled.loops.emplace_back(decision.lifted.nest.loops[loop].line, tag);
    settle_later(std::move(unsettled));
  }

  LiftOptions options_;
  std::size_t loop_count_;
  StackRoom stack_;
  Weights weights_;
  std::vector<Outcome> outcomes_; // In the order of the source.
};

const pass_data distribute_data = {
    GIMPLE_PASS, "cleave-distribute", OPTGROUP_LOOP, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

class DistributePass : public gimple_opt_pass {
public:
  explicit DistributePass(gcc::context *context) : gimple_opt_pass(distribute_data, context) {}

  bool gate(function *fn) override {
    return pass_enabled(Pass::Distribute, fn) || pass_enabled(Pass::Fold, fn);
  }

  unsigned execute(function *fn) override {
    const PassTimer timer("cleave-distribute");
    if (!scev_initialized_p())
      return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    Distributor distributor(fn);
    distributor.decide_inside(loops_for_fn(fn)->tree_root, limit_of(Limit::NestSteps));
    return distributor.emit_and_report() ? TODO_cleanup_cfg : 0;
  }
};

} // namespace

void register_distribute_pass(const char *plugin_name) {
  register_pass_info info = {new DistributePass(g), "loopinit", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
  register_settle_passes(plugin_name);
}

} // namespace cleave
