#include "model/plan/explain.h"

#include <cmath>
#include <string_view>

#include "model/describe.h"
#include "model/plan/tuning.h"
#include "model/plan/vectorizer.h"

namespace cleave {
namespace {

constexpr const char *as_written = "vectorizable-as-written";

std::string cost_of(const Outcome &outcome) {
  return "cost: the best other order is estimated at " +
         decimal(std::floor(outcome.speed_up * 10) / 10) + " times the speed of this one";
}

Refusal explain_nest(const Context &context, const Outcome &outcome) {
  if (outcome.setbacks.obstacle)
    return {"dependence-fixes-order", "it cannot move inside its inner loops: " +
                                          describe(context.nest(), *outcome.setbacks.obstacle)};
  if (outcome.speed_up == 0 && outcome.setbacks.were_too_large)
    return {"too-large", "every other order would make too much code"};
  if (outcome.speed_up > 0 && outcome.speed_up < tuning::least_speed_up)
    return {"no-faster-order", cost_of(outcome)};
  return {"no-faster-order",
          "cost: moving it inward adds nothing to what its inner loops gain by themselves"};
}

Refusal explain_loop(const Context &context, const Stock &stock, const Outcome &outcome) {
  const Nest &nest = context.nest();
  if (!context.machine().vector_bytes)
    return {"no-vectorizer",
            "distribution pays by way of the vectorizer, which is off or has no vectors here"};
  if (stock.uses<edit::Distribute>())
    return {"gcc-makes-same-split", "GCC's own loop distribution makes the same split"};

  const Layout layout(source_schedule(nest));
  NodeId loop = root_node;
  while (!layout.is_innermost(loop))
    ++loop;
  const std::optional<Obstacle> obstacle = vectorizer_obstacle(context, layout, loop);
  if (!obstacle)
    return {as_written, "it is already vectorizable as written"};
  if (stock.uses<edit::Group>())
    return {"exit-test-first",
            "its exit test comes before its work, which only GCC's vectorizer can turn round"};

  Refusal why{"no-vector-form", ""};
  if (const Dependence *dependence = obstacle->dependence) {
    why = {!is_certain(nest, *dependence) ? "may-overlap"
           : dependence->through_memory() ? "dependence-cycle"
                                          : "carried-variable",
           describe(nest, *dependence)};
    const Storage storage = *Storage::assign(nest, layout);
    const double pace = recurrence_of(context, layout, storage, loop).cycles;
    if (pace >= demand_of(context, layout, storage, NodeId(loop + 1), {}, {})
                    .always.cycles(context.machine()))
      why = {"recurrence-sets-pace",
             why.reason + ", a recurrence of " + decimal(pace) + " cycles that sets the pace"};
  } else {
    why.reason = describe(nest, obstacle->statement) + " has no vector form";
  }
  const bool has_figure = outcome.speed_up > 0 && outcome.speed_up < tuning::least_speed_up;
  why.reason = has_figure ? why.reason + "; " + cost_of(outcome) : "no split pays: " + why.reason;
  return why;
}

} // namespace

Refusal explain(const Context &context, const Stock &stock, const Outcome &outcome) {
  if (outcome.setbacks.lacked_stack && outcome.speed_up < tuning::least_speed_up)
    return {"past-limit", "another order would need more than " +
                              counted(outcome.stack_bytes, "byte") + " of stack (limit " +
                              outcome.stack_limit + ")"};
  return context.nest().loops.size() > 1 ? explain_nest(context, outcome)
                                         : explain_loop(context, stock, outcome);
}

bool counts_on_vectorizer(const Refusal &refusal) {
  return refusal.id == std::string_view(as_written);
}

} // namespace cleave
