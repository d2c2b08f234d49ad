#include "model/plan/recurrence.h"

#include <algorithm>

#include "model/plan/vectorizer.h"

namespace cleave {
namespace {

// A value that one iteration hands to a later one. Steps count from the first of the loop.
struct Handover {
  unsigned from, to;
  long distance;
  double delay;
};

} // namespace

// Runs a few iterations and measures them.
Recurrence recurrence_of(const Context &context, const Layout &layout, const Storage &storage,
                         NodeId loop) {
  constexpr long warm_up = 2;
  constexpr long measured = 4;
  const Nest &nest = context.nest();
  const DimId dim = layout.node(loop).dim;
  const unsigned first = layout.site(loop).first_step;
  const unsigned count = layout.site(loop).end_step - first;
  const auto position = [&](StatementId id) {
    unsigned at = 0;
    while (layout.step(StepId(first + at)).statement != id)
      at++;
    return at;
  };

  Recurrence found;
  for (const StepId step : layout.steps(loop))
    if (const Work &work = nest.statements[layout.step(step).statement].work;
        work.adds_lanes_in_turn)
      found.lane_cycles = work.latency;
  std::vector<Handover> handovers;
  for (const Dependence *it : carried_by(context, layout, loop)) {
    const bool stays = context.stride(it->source, dim) == 0 && context.stride(it->sink, dim) == 0;
    const long distance = stays ? 1 : context.distance(*it, dim).value_or(0);
    if (it->kind != Dependence::Kind::Flow || distance <= 0)
      continue;
    if (it->through_memory())
      found.nearest_reload = std::min(distance, found.nearest_reload.value_or(distance));
    // What the very next iteration reads is kept in a register.
    const bool in_register = distance == 1 && nest.statements[it->source].predicate == none;
    handovers.push_back({position(it->source), position(it->sink), distance,
                         in_register ? 0 : context.machine().store_to_load});
  }
  if (handovers.empty())
    return found;

  std::vector<double> ready((warm_up + measured) * count);
  const auto at = [&](long round, unsigned step) -> double & {
    return ready[round * count + step];
  };
  for (long round = 0; round < warm_up + measured; round++) {
    for (const Handover &it : handovers)
      if (it.distance <= round)
        at(round, it.to) = std::max(at(round, it.to), at(round - it.distance, it.from) + it.delay);
    for (const StepId step : layout.steps(loop)) {
      double &time = at(round, step - first);
      for (std::size_t i = 0; i < storage.input_count(step); i++)
        if (const StepId producer = storage.input(step, i).producer;
            producer != none && producer >= first)
          time = std::max(time, at(round, producer - first));
      const StatementId id = layout.step(step).statement;
      if (!nest.statements[id].access.affine())
        time += nest.statements[id].work.latency * context.share(id);
    }
  }
  for (unsigned step = 0; step < count; step++)
    found.cycles = std::max(found.cycles,
                            (at(warm_up + measured - 1, step) - at(warm_up - 1, step)) / measured);
  return found;
}

} // namespace cleave
