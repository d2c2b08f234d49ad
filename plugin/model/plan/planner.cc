#include "model/plan/planner.h"

#include <algorithm>
#include <cmath>

#include "model/describe.h"
#include "model/plan/body.h"
#include "model/plan/cost.h"
#include "model/plan/iteration.h"
#include "model/plan/restructure.h"
#include "model/plan/stock.h"

namespace cleave {
namespace {

// A plan must promise this much, since the model is rough and the code grows.
constexpr double least_speed_up = 1.2;
// Cycles that a guard takes, and that each of its tests for overlap adds, on a processor that
// starts `wide_issue` instructions in a cycle. A narrower one takes longer in proportion.
constexpr double guard_cycles = 4;
constexpr double overlap_check_cycles = 2;
constexpr double wide_issue = 4;

// The child of the root that holds the nest; the others are steps before and after it.
Node &nest_in(Node &schedule) {
  return *std::find_if(schedule.children.begin(), schedule.children.end(),
                       [](const Node &node) { return node.kind != Node::Kind::Step; });
}

void find_tiled(const Node &node, LoopSet &loops) {
  if ((node.kind == Node::Kind::Tile && !node.unrolled) || node.vector)
    loops |= only(node.loop);
  for (const Node &child : node.children)
    find_tiled(child, loops);
}

class Planner {
public:
  Planner(const Context &context, const PlanOptions &options)
      : context_(context), nest_(context.nest), options_(options),
        original_(original_schedule(nest_)), storage_(*assign_storage(nest_, original_)) {}

  Result<Plan> run() {
    if (!options_.force && !options_.worthwhile &&
        stock_vectorizes(context_, options_.overlap_checks) && works_after_its_test(nest_))
      return Refusal{
          "its exit test comes before its work, which only GCC's vectorizer can turn round"};
    Search search(context_, options_.stack_bytes, false);
    if (!options_.keep_order)
      restructure(search, nest_in(search.schedule()), 0);
    double cycles = search.price();
    Plan plan{search.schedule(), std::vector<unsigned>(nest_.loops.size())};
    const bool split = !options_.keep_order && try_splits(plan.schedule, cycles);
    const double speed_up = stock_cycles(context_) / (cycles + guard_cost());

    if (!options_.force && !options_.simplified && gcc_makes_same_split(plan.schedule))
      return Refusal{"GCC's own loop distribution makes the same split"};
    if (options_.force && !split && !changes_outer_loop(plan.schedule) && !options_.keep_order) {
      Search eager(context_, options_.stack_bytes, true);
      restructure(eager, nest_in(eager.schedule()), 0);
      eager.price();
      plan.schedule = eager.schedule();
    }
    const bool pays = options_.force || speed_up >= least_speed_up;
    const bool changed = changes_outer_loop(plan.schedule) || frees_vectorizer();
    if (!options_.worthwhile && !(changed && pays))
      return explain(search, changed ? cycles : search.best_rejected());
    if (!options_.force && !options_.worthwhile)
      find_fewest_trips(plan, split);
    return plan;
  }

private:
  double guard_cost() const {
    return (guard_cycles + overlap_check_cycles * options_.overlap_checks) *
           std::max(1.0, wide_issue / context_.machine.issue_width);
  }

  bool too_many_checks() const {
    return options_.overlap_checks > context_.machine.most_alias_checks;
  }

  // Whether the guard or the simpler model alone lets GCC vectorize a loop that it would like to.
  bool frees_vectorizer() const {
    return nest_.loops.size() == 1 &&
           (options_.simplified || (context_.machine.stock_vectorizes && too_many_checks()));
  }

  double stock_cycles(const Context &context) {
    return estimate_stock_cycles(context, original_, storage_,
                                 !options_.simplified &&
                                     stock_vectorizes(context, options_.overlap_checks));
  }

  // GCC sets a recurrence through memory apart from the rest of a loop, provided that the two
  // share no value and no element.
  bool gcc_makes_same_split(Node &schedule) const {
    const Node &tile = nest_in(schedule);
    if (!context_.machine.stock_distributes || nest_.loops.size() != 1 || nest_.variables ||
        tile.kind != Node::Kind::Tile || tile.children.size() != 2 ||
        tile.children[0].vector == tile.children[1].vector)
      return false;
    for (const Node &first : tile.children[0].children)
      for (const Node &second : tile.children[1].children) {
        const Statement &a = nest_.statements[first.statement];
        const Statement &b = nest_.statements[second.statement];
        const std::vector<StatementId> inputs = b.inputs();
        if (std::count(inputs.begin(), inputs.end(), first.statement) ||
            (a.accesses_memory() && b.accesses_memory() &&
             (!a.access.affine() || !b.access.affine() ||
              (a.access.object == b.access.object && a.access.offset == b.access.offset))))
          return false;
      }
    return true;
  }

  // A plan that leaves the outermost loop as it is is better made for the loops inside, whose
  // guards assume less.
  bool changes_outer_loop(Node &schedule) const {
    return nest_.loops.size() == 1 ? !describe_changes(nest_, schedule).empty()
                                   : nest_in(schedule).kind != Node::Kind::Loop;
  }

  // The best schedule for the iterations in which ROW is nonnegative. Adds half its cycles to SUM.
  Node plan_range(const Affine &row, double &sum) const {
    const Context part(nest_, find_dependences(nest_, {row}, *options_.solver), context_.machine);
    Search search(part, options_.stack_bytes / 2, false);
    restructure(search, nest_in(search.schedule()), 0);
    sum += search.price() / 2;
    return nest_in(search.schedule());
  }

  // Splits the range of a single loop where two accesses cross, or around the one iteration in
  // which they meet, if that makes SCHEDULE cheaper than CYCLES.
  bool try_splits(Node &schedule, double &cycles) {
    const auto &all = context_.dependences;
    const auto found = std::find_if(all.begin(), all.end(),
                                    [](const Dependence &it) { return it.split && it.carried(); });
    if (nest_.loops.size() != 1 || found == all.end())
      return false;
    const bool peel = found->split->kind == SplitPoint::Kind::Peel;
    const Affine ahead = found->split->at - Affine::variable(nest_.loops[0].counter, peel ? 1 : 2);
    const Affine first = peel ? ahead - Affine(1) : ahead;
    double sum = guard_cycles * 4;
    Node head = plan_range(first, sum);
    Node tail = plan_range(-ahead - Affine(1), sum);
    if (!options_.force && sum * least_speed_up > cycles)
      return false;
    if (peel)
      tail = make_split(ahead, make_loop(0, nest_in(original_).children), std::move(tail));
    nest_in(schedule) = make_split(first, std::move(head), std::move(tail));
    cycles = sum;
    return true;
  }

  void find_fewest_trips(Plan &plan, bool split) {
    constexpr unsigned fewest_for_split = 24;
    if (split) {
      plan.fewest_trips[0] = fewest_for_split;
      return;
    }
    LoopSet loops = 0;
    find_tiled(plan.schedule, loops);
    Node schedule = plan.schedule;
    const Storage storage = *assign_storage(nest_, schedule);
    for (LoopId loop = 0; loop < nest_.loops.size(); loop++) {
      if (!(loops & only(loop)))
        continue;
      Context shorter = context_;
      for (const unsigned trips : {1, 4, 8, 12, 16, 24, 32, 48, 64}) {
        if (trips > context_.trips[loop])
          break;
        shorter.trips[loop] = plan.fewest_trips[loop] = trips;
        if (estimate_cycles(shorter, schedule, storage, true) + guard_cost() <
            0.9 * stock_cycles(shorter))
          break;
      }
    }
  }

  // Why a single loop that keeps its order is not a vector loop; empty if it can be one.
  std::optional<std::string> why_scalar() const {
    const auto &leaves = storage_.leaves;
    const auto first = std::find_if(leaves.begin(), leaves.end(),
                                    [](const Leaf &leaf) { return leaf.path.size() > 1; });
    const Body body(context_, storage_, first - leaves.begin(), 1);
    const std::optional<Obstacle> obstacle = vector_obstacle(body);
    if (!obstacle)
      return std::nullopt;
    if (!obstacle->dependence)
      return describe(nest_, obstacle->statement) + " has no vector form";
    const Iteration one = scalar_iteration(body);
    return describe(nest_, *obstacle->dependence) +
           (one.recurrence >= one.cycles
                ? ", a recurrence of " + decimal(one.recurrence) + " cycles that sets the pace"
                : "");
  }

  // ALTERNATIVE is the cycles of the best other schedule that is legal.
  Refusal explain(const Search &search, double alternative) {
    if (search.lacked_stack())
      return {"another order would need more than " + counted(options_.stack_bytes, "byte") +
              " of stack (limit " + options_.stack_limit + ")"};
    const double speed_up = stock_cycles(context_) / (alternative + guard_cost());
    const std::string cost = "cost: the best other order is estimated at " +
                             decimal(std::floor(speed_up * 10) / 10) +
                             " times the speed of this one";
    if (nest_.loops.size() > 1) {
      if (search.first_obstacle())
        return {"it cannot move inside its inner loops: " +
                describe(nest_, *search.first_obstacle())};
      return {alternative == Search::impossible ? "every other order would make too much code"
              : speed_up < least_speed_up       ? cost
                                                : "cost: moving it inward adds nothing to what its "
                                                  "inner loops gain by themselves"};
    }
    const std::optional<std::string> scalar = why_scalar();
    if (!context_.machine.vector_bytes)
      return {"distribution pays by way of the vectorizer, which is off or has no vectors here"};
    if (!scalar)
      return {"it is already vectorizable as written"};
    return {alternative == Search::impossible || speed_up >= least_speed_up
                ? "no split pays: " + *scalar
                : *scalar + "; " + cost};
  }

  const Context &context_;
  const Nest &nest_;
  const PlanOptions &options_;
  Node original_;
  Storage storage_; // Of original_.
};

} // namespace

Result<Plan> make_plan(const Context &context, const PlanOptions &options) {
  return Planner(context, options).run();
}

} // namespace cleave
