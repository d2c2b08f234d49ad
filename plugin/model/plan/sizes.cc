#include "model/plan/sizes.h"

#include <algorithm>

#include "model/domain.h"
#include "model/plan/tuning.h"

namespace cleave {
namespace {

// OUTER holds the trips of the loops before LOOP, and UNKNOWN stands for a size given at run time.
double expected_trips(const Nest &nest, const Loop &loop, const std::vector<double> &outer,
                      double unknown) {
  if (const std::optional<double> constant = constant_trips(loop))
    return std::max(*constant, 1.0);
  if (loop.measured_trips > 0)
    return std::max(loop.measured_trips, 1.0);
  const Affine span = loop.trips();
  double trips = span.constant().to_double();
  bool is_sized_at_run_time = false;
  for (const auto &[variable, coefficient] : span.terms())
    if (const Symbol &symbol = nest.symbols[variable]; symbol.kind == Symbol::Kind::Counter)
      trips += coefficient.to_double() * outer[symbol.loop] / 2;
    else
      is_sized_at_run_time = true;
  if (is_sized_at_run_time)
    trips = is_triangular(nest, loop) ? unknown / 2 : unknown / loop.group;
  if (loop.is_cascade)
    trips = std::min(trips, tuning::cascade_trips);
  if (loop.likely_trips > 0)
    trips = std::min(trips, loop.likely_trips);
  return std::max(trips, 1.0);
}

// The loops that slide along a row with a loop around them, as a filter's taps do.
LoopSet windows(const Context &context) {
  LoopSet found = 0;
  for (const Stream &stream : context.streams())
    for (const Stream::Motion &inner : stream.motions)
      for (const Stream::Motion &outer : stream.motions)
        if (outer.dim < inner.dim && outer.pitch == inner.pitch)
          found |= only(inner.dim);
  return found;
}

// That an inner loop has an iteration at all is a matter of sizes.
bool has_unmeasured_condition(const Nest &nest) {
  const auto is_on_data = [&](const Statement &it) {
    return it.predicate != none && !diagonal_left_out(nest, it.predicate) &&
           std::none_of(nest.loops.begin(), nest.loops.end(), [&](const Loop &loop) {
             return loop.entered == it.predicate && loop.gate == none;
           });
  };
  return nest.loops[first_loop].measured_trips == 0 &&
         std::any_of(nest.statements.begin(), nest.statements.end(), is_on_data);
}

} // namespace

std::optional<double> constant_trips(const Loop &loop) {
  if (loop.upper.terms() != loop.lower.terms())
    return std::nullopt;
  return (loop.upper.constant() - loop.lower.constant()).to_double() + 1;
}

bool is_triangular(const Nest &nest, const Loop &loop) {
  return nest.loops_in(loop.upper - loop.lower) != 0;
}

Sizes sizes_with(const Context &context, double size) {
  const Nest &nest = context.nest();
  const LoopSet sliding = windows(context);
  Sizes sizes;
  for (const LoopId id : nest.loop_ids())
    sizes.trips.push_back(
        expected_trips(nest, nest.loops[id], sizes.trips,
                       sliding & only(id) ? std::min(size, tuning::window_trips) : size));
  return sizes;
}

std::vector<Scenario> scenarios_for(const Context &context) {
  using Kind = Scenario::Kind;
  const Nest &nest = context.nest();
  const Machine &machine = context.machine();
  const bool is_flat = std::all_of(nest.loops.begin(), nest.loops.end(),
                                   [](const Loop &loop) { return loop.parent == none; });
  const double usual = machine.is_small ? tuning::microcontroller_trips
                       : is_flat        ? tuning::usual_trips_alone
                                        : tuning::usual_trips;
  std::vector<Scenario> all{{Kind::Usual, sizes_with(context, usual), tuning::usual_weight}};
  const auto add = [&](Kind kind, double unknown, double weight) {
    Sizes sizes = sizes_with(context, unknown);
    if (machine.is_small || sizes.trips == all[0].sizes.trips)
      all[0].weight += weight;
    else
      all.push_back({kind, std::move(sizes), weight});
  };
  add(Kind::Small, tuning::small_trips, tuning::small_weight);
  add(Kind::Large, is_flat ? tuning::large_trips_alone : tuning::large_trips, tuning::large_weight);
  if (has_unmeasured_condition(nest))
    all.push_back({Kind::Rare, {all[0].sizes.trips, true}, 0});
  return all;
}

} // namespace cleave
