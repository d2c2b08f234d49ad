#include "model/plan/admit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "model/plan/tuning.h"
#include "model/schedule/form.h"

namespace cleave {
namespace {

constexpr std::array<unsigned, 14> ladder{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};

// The loops whose trip counts multiply to the number of STREAM's elements.
std::vector<LoopId> extents_of(const Nest &nest, const Stream &stream) {
  std::vector<LoopId> loops;
  std::vector<unsigned> pitches;
  for (const Stream::Motion &motion : stream.motions) {
    const Loop &loop = nest.loops[origin_of(motion.dim)];
    if (std::count(pitches.begin(), pitches.end(), motion.pitch) || constant_trips(loop))
      continue;
    pitches.push_back(motion.pitch);
    // The side of a triangle is that of the loop around it.
    LoopId side = origin_of(motion.dim);
    while (is_triangular(nest, nest.loops[side]))
      side = nest.loops[side].parent;
    loops.push_back(side);
  }
  return loops;
}

// Those of the stream that has most.
std::vector<LoopId> widest_extents(const Context &context) {
  std::vector<LoopId> loops;
  for (const Stream &stream : context.streams())
    if (std::vector<LoopId> own = extents_of(context.nest(), stream); own.size() > loops.size())
      loops = std::move(own);
  return loops;
}

Volume volume_over(const Nest &nest, const std::vector<LoopId> &loops, unsigned long limit) {
  Volume made;
  made.limit = limit;
  for (const LoopId loop : loops)
    made.factors.push_back(nest.loops[loop].trips());
  return made;
}

// Whether LOOP runs inside one that the source has inside it.
bool is_sunk(const Nest &nest, const Layout &layout, NodeId loop) {
  const LoopId own = origin_of(layout.node(loop).dim);
  const IdRange<LoopId> all = nest.loop_ids();
  return std::any_of(all.begin(), all.end(), [&](LoopId other) {
    return other != own && (nest.chain_set(other) & only(own)) &&
           (layout.site(loop).open & only(dim_of(other)));
  });
}

// By loop: the iterations that one vector of LAYOUT needs. With them assured, a loop whose vectors
// overlap needs no scalar loop beside it.
std::vector<unsigned> trips_for_a_vector(const Context &context, const Layout &layout) {
  const Nest &nest = context.nest();
  std::vector<unsigned> trips(nest.loops.size(), 1);
  for (const NodeId id : layout.nodes()) {
    const Node &node = layout.node(id);
    if (node.kind != Node::Kind::For || constant_trips(nest.loops[origin_of(node.dim)]))
      continue;
    const unsigned lanes =
        node.grouping.mode == Grouping::Mode::Delegated
            ? context.machine().least_vector_bytes() / element_bytes(context, layout, id).first
            : node.grouping.fewest();
    trips[node.dim] = std::max(trips[node.dim], lanes);
    // The estimate sees only the recurrences of innermost loops. One that has moved outward still
    // sets the pace, through memory, unless several iterations lie between its steps.
    if (layout.is_innermost(id) && lanes == 1 && is_sunk(nest, layout, id))
      trips[node.dim] = std::max(trips[node.dim], tuning::sunk_trips);
    // The estimate leaves out the ragged ends, which each copy runs alone.
    if (const DimId outer = ragged_by(nest, layout, id); outer != none) {
      const Node &group = layout.node(layout.enclosing(Node::Kind::For, outer, id));
      trips[node.dim] = std::max(trips[node.dim], tuning::ragged_trips * group.grouping.copies);
    }
  }
  return trips;
}

// Whether a bound inside STRIP mentions where it starts.
bool is_cut(const Nest &nest, const Layout &layout, NodeId strip) {
  for (NodeId id = strip; id < layout.site(strip).end; id = NodeId(id + 1))
    if (starts_in(nest, layout.node(id).rows) & only(layout.node(strip).dim))
      return true;
  return false;
}

} // namespace

double guard_loop_cycles(const Context &context, const Sizes &sizes) {
  const Nest &nest = context.nest();
  double cycles = tuning::rehearsed_cycles * nest.rehearsed * sizes.trips[first_loop];
  const double lanes = std::max<unsigned>(1, context.machine().vector_bytes / sizeof(std::int32_t));
  for (const LoopId loop : nest.loop_ids())
    cycles += nest.loops[loop].scans *
              (tuning::scan_cycles + tuning::scanned_vector_cycles * sizes.trips[loop] / lanes);
  for (const RowTable &table : nest.tables) {
    double rows = 0;
    for (const Statement &it : nest.statements)
      for (const LoopId loop : nest.chain(it.access.object == table.rows ? it.loop : none))
        if (it.access.offset.coefficient(table.pitch).mentions(nest.loops[loop].counter))
          rows = std::max(rows, sizes.trips[loop]);
    cycles += table.is_surveyed ? tuning::surveyed_row_cycles * rows : 0;
  }
  return cycles;
}

double Admission::speed_up(Sizes sizes) const {
  sizes.is_adverse = true;
  const double entry =
      (context_.nest().loops.size() > 1 ? tuning::entry_cycles : tuning::entry_cycles_alone) *
      plan_.estimate->instructions();
  return stock_factor_ * stock_.estimate->cycles(sizes) /
         (plan_.estimate->cycles(sizes) + guard_cycles_ + entry +
          guard_loop_cycles(context_, sizes));
}

// The guard tests the longest run of a loop, and the average run of a triangle is half that. Loops
// with the same bounds are equally short.
void Admission::set_trips(Sizes &sizes, LoopId loop, unsigned trips) const {
  const Nest &nest = context_.nest();
  const Loop &own = nest.loops[loop];
  for (const LoopId id : nest.loop_ids())
    if (nest.loops[id].trips() == own.trips())
      sizes.trips[id] = is_triangular(nest, own) ? (trips + 1) / 2.0 : trips;
}

unsigned Admission::fewest_alone(LoopId loop, Sizes sizes) const {
  const double usual = sizes.trips[loop];
  unsigned fewest = std::lround(std::min<double>(usual, 2 * ladder.back()));
  for (auto trips = ladder.rbegin(); trips != ladder.rend(); ++trips) {
    if (*trips >= usual)
      continue;
    set_trips(sizes, loop, *trips);
    if (speed_up(sizes) < tuning::least_speed_up_admitted)
      break;
    fewest = *trips;
  }
  return fewest;
}

// Each loop may be long enough while the others are long, and all together still too short. Then
// the bound that helps most is doubled.
void Admission::raise_together(std::vector<unsigned> &fewest, const std::vector<LoopId> &loops,
                               const Sizes &usual) const {
  const auto in_corner = [&] {
    Sizes sizes = usual;
    for (const LoopId loop : loops)
      set_trips(sizes, loop, fewest[loop]);
    return speed_up(sizes);
  };
  for (double now = in_corner(); now < tuning::least_speed_up_admitted;) {
    LoopId best = none;
    now = 0;
    for (const LoopId loop : loops) {
      if (2 * fewest[loop] > usual.trips[loop])
        continue;
      fewest[loop] *= 2;
      if (const double then = in_corner(); then > now)
        std::tie(now, best) = std::pair(then, loop);
      fewest[loop] /= 2;
    }
    if (best == none)
      return;
    fewest[best] *= 2;
  }
}

std::vector<unsigned> Admission::fewest_trips(const Sizes &usual) const {
  const Nest &nest = context_.nest();
  std::vector<unsigned> fewest = trips_for_a_vector(context_, plan_.layout());
  // A diagonal is no longer than either side allows.
  for (const Change &change : plan_.sketch.changes)
    if (const auto *skew = std::get_if<edit::Skew>(&change.edit.action);
        skew && !constant_trips(nest.loops[origin_of(change.dim)]))
      fewest[change.dim] =
          std::max<unsigned>(fewest[change.dim], std::abs(skew->factor) * fewest[skew->by]);
  DimSet dims = 0;
  for (const NodeId id : plan_.layout().nodes()) {
    dims |= plan_.layout().site(id).open;
    // A triangle that is cut has no rectangle in its first strip.
    const Node &node = plan_.layout().node(id);
    if (node.kind == Node::Kind::Strip && is_cut(nest, plan_.layout(), id) &&
        !constant_trips(nest.loops[origin_of(node.dim)]))
      fewest[node.dim] = std::max(fewest[node.dim], node.width + node.width / 2);
  }
  std::vector<LoopId> loops;
  for (const LoopId loop : nest.loop_ids())
    if ((dims & only(loop)) && !constant_trips(nest.loops[loop])) {
      loops.push_back(loop);
      fewest[loop] = std::max(fewest[loop], fewest_alone(loop, usual));
    }
  if (loops.size() > 1)
    raise_together(fewest, loops, usual);
  return fewest;
}

std::optional<Volume> crossover(const Context &context, const Estimate &first,
                                const Estimate &second, double margin) {
  const std::vector<LoopId> loops = widest_extents(context);
  if (loops.empty())
    return std::nullopt;

  constexpr double step = 1.25;
  constexpr double most_volume = 1 << 30;
  double size = tuning::usual_trips;
  const auto volume = [&] { return std::pow(size, static_cast<double>(loops.size())); };
  for (; volume() < most_volume; size *= step)
    if (const Sizes sizes = sizes_with(context, size);
        first.cycles(sizes) > margin * second.cycles(sizes))
      break;
  return volume_over(context.nest(), loops, std::lround(std::min(volume(), most_volume)));
}

Volume sweep_volume(const Nest &nest, unsigned long limit) {
  const auto deepest =
      std::max_element(nest.loops.begin(), nest.loops.end(),
                       [](const Loop &a, const Loop &b) { return a.depth < b.depth; });
  std::vector<LoopId> loops = nest.chain(LoopId(deepest - nest.loops.begin()));
  loops.erase(loops.begin());
  return volume_over(nest, loops, limit);
}

} // namespace cleave
