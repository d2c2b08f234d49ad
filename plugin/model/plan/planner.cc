#include "model/plan/planner.h"

#include <algorithm>
#include <cmath>

#include "model/describe.h"
#include "model/plan/explain.h"
#include "model/plan/force.h"
#include "model/plan/grouping.h"
#include "model/plan/moves.h"
#include "model/plan/starts.h"
#include "model/plan/tuning.h"

namespace cleave {
namespace {

// SKETCH after CHANGES, which were made to the same loops when those stood OFFSET nodes earlier.
Sketch replayed(const Nest &nest, Sketch sketch, const std::vector<Change> &changes,
                unsigned offset) {
  for (const Change &change : changes)
    sketch = sketch.then(nest, {NodeId(change.edit.place + offset), change.edit.action});
  return sketch;
}

// The instructions that a plan may have, so that the nest with its guard and its original grows at
// most four times. Of the WRITTEN ones, those that enter a loop are overrated in so small a nest.
double room_on_microcontroller(const Nest &nest, double written, const PlanOptions &options) {
  for (const Loop &loop : nest.loops)
    written -= constant_trips(loop) ? tuning::set_up_slots * 3 / 4 : tuning::set_up_slots / 4;
  return written * tuning::most_growth_on_microcontroller -
         tuning::overlap_check_instructions * options.overlap_checks;
}

class Planner {
public:
  Planner(const Context &context, const PlanOptions &options)
      : context_(context), nest_(context.nest()), options_(options),
        machine_(context.machine()), terms_{scenarios_for(context)},
        stock_(context, terms_.scenarios, options.simplified, options.overlap_checks),
        source_{std::make_shared<const Layout>(source_schedule(nest_)), {}} {
    const double written = stock_.source_instructions();
    terms_.stock_cycles = stock_.best().cycles;
    terms_.most_instructions = machine_.is_small && !options.force
                                   ? room_on_microcontroller(nest_, written, options)
                                   : written * tuning::most_growth + tuning::free_instructions;
    terms_.dearness = options.force ? 1 : std::min(options.dilution, tuning::most_dilution);
    if (terms_.stock_cycles[0] * (options.is_repeated ? tuning::repeats : 1) > tuning::heavy_cycles)
      terms_.dearness *= tuning::heavy_discount;
    terms_.is_forced = options.force;
    terms_.buffer_bytes = options.buffer_bytes;
    terms_.frame_bytes = options.frame_bytes;
    terms_.log = options.log;
  }

  Result<Plan> run() {
    Result<Plan> plan = best_plan();
    return plan && options_.must_fuse && !fuses_outermost(plan->sketch) ? not_fused() : plan;
  }

  double best_pace() {
    const Candidate best = search_all(terms_, nullptr);
    return pace_of(best ? std::min(best.cycles[0], terms_.stock_cycles[0])
                        : terms_.stock_cycles[0]);
  }

private:
  double pace_of(double cycles) const {
    for (unsigned level = 0; level < options_.outer_levels; level++)
      cycles /= terms_.scenarios[0].sizes.trips[level];
    return cycles;
  }

  bool fuses_outermost(const Sketch &sketch) const {
    return std::any_of(sketch.changes.begin(), sketch.changes.end(), [&](const Change &it) {
      return nest_.loops[origin_of(it.dim)].parent == none &&
             std::holds_alternative<edit::Fuse>(it.edit.action);
    });
  }

  static Result<Plan> not_fused() {
    return Refusal{"no-faster-order", "cost: fusing it with the next loop gains nothing"};
  }

  Result<Plan> best_plan() {
    if (options_.keep_order)
      return in_source_order();
    if (options_.force && options_.seed)
      return at_random();
    if (options_.share < tuning::least_share_of_work && !options_.force)
      return options_.worthwhile
                 ? Result<Plan>(in_source_order())
                 : Refusal{"too-little-work", "cost: other loops of its function do far more work"};
    if (const LoopId loop = loop_with_closed_form(context_);
        loop != none && !options_.force && !options_.worthwhile)
      return Refusal{"only-counts", "GCC can find the result of the loop at line " +
                                        std::to_string(nest_.loops[loop].line) +
                                        " without running it"};
    log("Stock GCC: " + std::to_string(std::llround(terms_.stock_cycles[0])) +
        " cycles\nCandidates:\n");
    starts_ = other_starts(context_, source_);
    if (options_.must_fuse && std::none_of(starts_.begin(), starts_.end(), [&](const Start &it) {
          return fuses_outermost(it.sketch);
        }))
      return not_fused();
    Candidate best = search_all(terms_, &setbacks_);
    if (options_.force)
      return forced(std::move(best));
    if (best && is_change(best) && pays(best))
      return admitted(best);
    if (options_.worthwhile)
      return best && !is_outer_change(best) && pays(best) ? unguarded(best) : in_source_order();
    // The loops inside would lose their own versions, and with them all gain at the usual sizes.
    if (best && pays(best))
      return refusal(best);
    if (std::optional<Plan> plan = in_a_wavefront())
      return *plan;
    if (std::optional<Plan> plan = for_large_sizes_only())
      return *plan;
    return refusal(best);
  }

  void log(const std::string &text) const {
    if (options_.log)
      *options_.log += text;
  }

  // The best candidate from any start. SETBACKS gets those met from the source's.
  Candidate search_all(Terms terms, Setbacks *setbacks) const {
    terms.effort = tuning::most_steps_priced;
    Search search(context_, terms);
    Candidate best = improve(search, search.price(source_));
    if (setbacks)
      *setbacks = search.setbacks();
    for (const Start &start : starts_) {
      if (start.is_wavefront && !options_.force)
        continue;
      terms.effort = tuning::most_steps_priced / 2;
      Search other(start.context, terms);
      Candidate rival = improve(other, other.price(start.sketch), start.within);
      if (options_.force && rival)
        return rival;
      other.offer(best, std::move(rival));
    }
    return best;
  }

  double guard_cycles() const {
    return (tuning::guard_cycles + tuning::overlap_check_cycles * options_.overlap_checks) *
           std::max(1.0, tuning::guard_issue_width / machine_.issue_width);
  }
  double speed_up(double cycles, std::size_t scenario = 0) const {
    return terms_.stock_cycles[scenario] /
           (cycles + guard_cycles() +
            guard_loop_cycles(context_, terms_.scenarios[scenario].sizes));
  }
  // By which the original is slower than its estimate, for the tests that the model has lost.
  double stock_factor() const {
    if (!options_.has_lost_tests)
      return 1;
    double most = 0;
    for (const LoopId id : nest_.loop_ids()) {
      double iterations = 1;
      for (const LoopId loop : nest_.chain(id))
        iterations *= terms_.scenarios[0].sizes.trips[loop];
      most = std::max(most, iterations);
    }
    return 1 + tuning::border_test_cycles * most / terms_.stock_cycles[0];
  }
  // The number of the scenario of KIND, or none.
  unsigned scenario(Scenario::Kind kind) const {
    for (unsigned i = 0; i < terms_.scenarios.size(); i++)
      if (terms_.scenarios[i].kind == kind)
        return i;
    return none;
  }

  // Whether the nest was one chain of loops, over known addresses. Its guard is then no less likely
  // to pass than one for the innermost loop, which a short loop would pay for again and again.
  bool is_plain_chain() const {
    for (const LoopId id : nest_.loop_ids())
      if ((nest_.loops[id].depth != id && !is_border(id)) ||
          is_triangular(nest_, nest_.loops[id]) || nest_.loops[id].gate != none)
        return false;
    return std::all_of(nest_.statements.begin(), nest_.statements.end(), [](const Statement &it) {
      return !it.accesses_memory() || it.access.affine();
    });
  }

  bool is_border(LoopId id) const {
    return nest_.loops[id].source != none && nest_.loops[id].source != id;
  }

  // Otherwise, a plan that leaves the outermost loop as it is is better made for the loops inside,
  // whose guards assume less. Those could not be fused, though.
  bool is_outer_change(const Candidate &candidate) const {
    const std::vector<Change> &changes = candidate.sketch.changes;
    return std::any_of(changes.begin(), changes.end(), [&](const Change &it) {
      return nest_.loops[origin_of(it.dim)].depth < options_.outer_levels ||
             std::holds_alternative<edit::Fuse>(it.edit.action);
    });
  }

  // Leaving a loop to GCC's vectorizer changes nothing, unless only the new version is fit for it.
  bool is_change(const Candidate &candidate) const {
    const std::vector<Change> &changes = candidate.sketch.changes;
    const auto *group =
        changes.size() == 1 ? std::get_if<edit::Group>(&changes[0].edit.action) : nullptr;
    const bool only_delegates = group && group->grouping.mode == Grouping::Mode::Delegated;
    // Only the innermost loop's own guard could be hoisted: an outer one is entered seldom enough,
    // except at a microcontroller's sizes.
    const IdRange<LoopId> loops = nest_.loop_ids();
    const auto written =
        std::count_if(loops.begin(), loops.end(), [&](LoopId id) { return !is_border(id); });
    const bool hoists_guard = (written == 2 || machine_.is_small) && !changes.empty() &&
                              !options_.force && !options_.keeps_tests && !nest_.rehearsed &&
                              is_plain_chain();
    return (is_outer_change(candidate) || hoists_guard) &&
           !(only_delegates && stock_.uses<edit::Group>());
  }

  bool pays(const Candidate &candidate) const {
    const double least =
        machine_.is_small ? tuning::least_speed_up_on_microcontroller : tuning::least_speed_up;
    const double saved = (terms_.stock_cycles[0] - candidate.cycles[0]) * options_.runs;
    const unsigned rare = scenario(Scenario::Kind::Rare);
    const double for_code =
        terms_.dearness *
        (tuning::speed_up_for_an_instruction * candidate.estimate->instructions() +
         tuning::speed_up_for_a_check * options_.overlap_checks);
    return stock_factor() * speed_up(candidate.cycles[0]) >=
               least + (machine_.is_small ? 0 : for_code) &&
           saved >= tuning::cycles_for_an_instruction * candidate.estimate->instructions() &&
           (rare == none || speed_up(candidate.cycles[rare], rare) >= tuning::worst_speed_up);
  }

  Plan unguarded(const Candidate &candidate) const {
    return {candidate.sketch,
            std::vector<unsigned>(nest_.loops.size(), 1),
            std::nullopt,
            std::nullopt,
            speed_up(candidate.cycles[0]),
            candidate.stack_bytes,
            pace_of(candidate.cycles[0])};
  }

  Admission admission(const Candidate &plan) const {
    return {context_, plan, stock_.best(), guard_cycles(), stock_factor()};
  }

  Plan admitted(const Candidate &best) const {
    Plan plan = unguarded(best);
    // A version without checks wins at any size.
    if (!options_.worthwhile)
      plan.fewest_trips = admission(best).fewest_trips(terms_.scenarios[0].sizes);
    if (const unsigned large = scenario(Scenario::Kind::Large); large != none)
      provide_for_large_sizes(plan, best, large);
    return plan;
  }

  Terms terms_for(unsigned scenario) const {
    Terms terms = terms_;
    for (unsigned i = 0; i < terms.scenarios.size(); i++)
      terms.scenarios[i].weight = i == scenario;
    return terms;
  }

  Candidate search_large(unsigned large) const {
    log("Candidates for large sizes:\n");
    return search_all(terms_for(large), nullptr);
  }

  std::optional<Plan> in_a_wavefront() const {
    if (starts_.empty() || !starts_.back().is_wavefront)
      return std::nullopt;
    const Start &start = starts_.back();
    const unsigned known = scenario(Scenario::Kind::Large);
    const unsigned large = known == none ? 0 : known;
    Terms terms = terms_for(large);
    terms.effort = tuning::most_steps_priced / 2;
    Search search(start.context, terms);
    const Candidate best = improve(search, search.price(start.sketch), start.within);
    if (!best || speed_up(best.cycles[large], large) < tuning::least_speed_up_admitted)
      return std::nullopt;
    Plan plan = unguarded(best);
    plan.speed_up = speed_up(best.cycles[large], large);
    plan.fewest_trips = admission(best).fewest_trips(terms_.scenarios[large].sizes);
    plan.least_volume = sweep_volume(nest_, tuning::least_grid);
    return plan;
  }

  // A nest that is as good as it gets in the cache may still walk memory badly.
  std::optional<Plan> for_large_sizes_only() const {
    const unsigned large = scenario(Scenario::Kind::Large);
    if (large == none || nest_.loops.size() < 2 || scenario(Scenario::Kind::Rare) != none ||
        stock_.best().estimate->share_of_misses(terms_.scenarios[large].sizes) <
            tuning::memory_bound)
      return std::nullopt;
    const Candidate best = search_large(large);
    if (!best || !is_outer_change(best) ||
        speed_up(best.cycles[large], large) < least_for_a_version())
      return std::nullopt;
    Plan plan = unguarded(best);
    plan.speed_up = speed_up(best.cycles[large], large);
    plan.fewest_trips = admission(best).fewest_trips(terms_.scenarios[large].sizes);
    plan.least_volume = crossover(context_, *stock_.best().estimate, *best.estimate,
                                  tuning::least_speed_up_of_choice);
    return plan.least_volume ? std::optional(plan) : std::nullopt;
  }

  double least_for_a_version() const {
    return 1 + (tuning::least_speed_up_of_choice - 1) * std::max(1.0, terms_.dearness);
  }

  // Gives sizes that outgrow the caches a plan of their own, or leaves them to the original.
  void provide_for_large_sizes(Plan &plan, const Candidate &best, unsigned large) const {
    const double gain = speed_up(best.cycles[large], large);
    const bool fades =
        gain < tuning::worst_speed_up ||
        best.estimate->share_of_misses(terms_.scenarios[large].sizes) > tuning::memory_bound;
    if (!fades)
      return;
    const Candidate other = search_large(large);
    const double bar = std::min(best.cycles[large], terms_.stock_cycles[large]);
    if (other && other.cycles[large] * least_for_a_version() <= bar)
      if (const std::optional<Volume> volume =
              crossover(context_, *best.estimate, *other.estimate, 1))
        if (choose(plan, *volume, best, other))
          return;
    if (gain < tuning::worst_speed_up)
      plan.most_volume = crossover(context_, *best.estimate, *stock_.best().estimate, 1);
  }

  // Makes PLAN run SMALL below VOLUME, and LARGE from there on.
  bool choose(Plan &plan, const Volume &volume, const Candidate &small,
              const Candidate &large) const {
    const std::vector<NodeId> roots = Span::of(*source_.layout, root_node).loops(*source_.layout);
    if (roots.size() != 1)
      return false;
    // Each side is a Sequence that holds a copy of the loop.
    const unsigned nodes = source_.layout->site(roots[0]).end - roots[0];
    Sketch sketch = source_.then(nest_, {roots[0], edit::Choose{volume.factors, volume.limit}});
    sketch = replayed(nest_, sketch, large.sketch.changes, nodes + 3);
    plan.sketch = replayed(nest_, sketch, small.sketch.changes, 2);
    plan.stack_bytes = std::max(small.stack_bytes, large.stack_bytes);
    return true;
  }

  Plan in_source_order() const {
    return {source_, std::vector<unsigned>(nest_.loops.size(), 1), std::nullopt, std::nullopt, 0,
            0};
  }

  Result<Plan> at_random() const {
    Plan plan = in_source_order();
    plan.sketch =
        random_legal_changes(nest_, machine_, source_, options_.buffer_bytes, *options_.seed);
    if (plan.sketch.changes.empty() && !options_.worthwhile)
      return explain(context_, stock_, {});
    return plan;
  }

  Result<Plan> forced(Candidate best) {
    const bool is_plain_vector =
        nest_.loops.size() == 1 && !options_.simplified && best.sketch.changes.size() == 1 &&
        std::holds_alternative<edit::Group>(best.sketch.changes[0].edit.action);
    if (!best || !is_change(best) || is_plain_vector) {
      terms_.effort = tuning::most_steps_priced;
      Search search(context_, terms_);
      const Candidate start = search.price(source_);
      if (Candidate any = start ? first_legal_change(search, start) : start)
        return unguarded(any);
      setbacks_.lacked_stack |= search.setbacks().lacked_stack;
      if (is_plain_vector && stock_.uses<edit::Group>())
        best = {};
    }
    if (best && is_change(best))
      return unguarded(best);
    if (options_.worthwhile || (options_.simplified && nest_.loops.size() == 1))
      return in_source_order();
    return refusal(best);
  }

  Refusal refusal(const Candidate &best) const {
    const double cycles = best && is_change(best) ? best.cycles[0] : setbacks_.best_cycles;
    if (best && is_change(best) && speed_up(cycles) >= tuning::least_speed_up) {
      const unsigned rare = scenario(Scenario::Kind::Rare);
      if (rare != none && speed_up(best.cycles[rare], rare) < tuning::worst_speed_up)
        return {"condition-may-be-rare",
                "cost: another order would be slower if its condition is seldom true"};
      return {"too-little-work",
              "cost: it does too little work to pay for the code of a new version"};
    }
    return explain(context_, stock_,
                   {setbacks_, speed_up(cycles),
                    std::min(options_.buffer_bytes, options_.frame_bytes), options_.stack_limit});
  }

  const Context &context_;
  const Nest &nest_;
  const PlanOptions &options_;
  const Machine &machine_;
  Terms terms_;
  Stock stock_;
  Sketch source_;
  std::vector<Start> starts_;
  Setbacks setbacks_;
};

} // namespace

Result<Plan> make_plan(const Context &context, const PlanOptions &options) {
  return Planner(context, options).run();
}

double best_pace(const Context &context, const PlanOptions &options) {
  return Planner(context, options).best_pace();
}

} // namespace cleave
