#include "model/plan/traffic.h"

#include <algorithm>

namespace cleave {
namespace {

// Cycles to bring one cache line from the second level, and from further out.
constexpr double level2_line = 2;
constexpr double distant_line = 4;
// Cycles lost by an access that steps to a new line. Rows of a multiple of this many lines all
// fall into a few cache sets, and lose more.
constexpr double column_stall = 2;
constexpr double crowded_stall = 8;
constexpr long crowded_lines = 8;

bool same_stream(const Access &a, const Access &b, const Integer &line) {
  if (a.object != b.object || a.offset.terms().size() > b.offset.terms().size() + 1)
    return false;
  if (abs(a.offset.constant() - b.offset.constant()) >= line)
    return false;
  return (a.offset - b.offset).is_constant();
}

// The bytes that LEAF's access touches before an enclosing loop returns to the same ones.
double reuse_footprint(const Body &body, unsigned leaf, LoopSet moves) {
  const Leaf &place = body.storage.leaves[leaf];
  const std::vector<double> &trips = body.context.trips;
  double bytes = body.statement(leaf).access.size.to_double();
  for (std::size_t i = place.path.size(); i-- > 0;) {
    const Node &node = *place.path[i];
    if (node.loop == none)
      continue;
    const Node *tile = place.tile_of(node.loop, i + 1);
    const double strip = tile ? std::min<double>(tile->width, trips[node.loop]) : trips[node.loop];
    const double repeats = node.kind == Node::Kind::Tile ? trips[node.loop] / strip : strip;
    if (moves & only(node.loop))
      bytes *= repeats;
    else if (i < body.depth && repeats > 1)
      break;
  }
  return bytes;
}

// How many of the unrolled copies of LEAF's access are neighbours within a row.
double neighbouring_copies(const Body &body, unsigned leaf, const Integer &line) {
  const Nest &nest = body.context.nest;
  LoopSet near = 0;
  for (LoopId loop = body.statement(leaf).loop; loop != none; loop = nest.loops[loop].parent) {
    const std::optional<Integer> stride = nest.stride(body.statement(leaf).access, loop);
    if (stride && *stride != 0 && abs(*stride) * 4 <= line)
      near |= only(loop);
  }
  return body.copies(leaf, near);
}

} // namespace

Traffic memory_traffic(const Body &body) {
  const Nest &nest = body.context.nest;
  const Machine &machine = body.context.machine;
  const Integer line = static_cast<long>(machine.line_bytes);
  Traffic traffic;
  std::vector<const Access *> streams;
  for (unsigned leaf = body.first; leaf < body.end; leaf++) {
    const Access &access = body.statement(leaf).access;
    const LoopSet moves = nest.loops_in(access.offset);
    if (!(moves & only(body.loop)) ||
        std::any_of(streams.begin(), streams.end(),
                    [&](const Access *known) { return same_stream(*known, access, line); }))
      continue;
    streams.push_back(&access);
    const double count = body.copies(leaf, moves) / neighbouring_copies(body, leaf, line);
    traffic.pointers += count;
    const std::optional<Integer> stride = nest.stride(access, body.loop);
    if (!stride || abs(*stride) >= line) {
      const bool crowded = stride && floor_mod(*stride, line * crowded_lines) == 0;
      traffic.stalls += count * (crowded ? crowded_stall : column_stall);
      continue;
    }
    const double footprint = 2 * reuse_footprint(body, leaf, moves);
    if (footprint > static_cast<double>(machine.level1_bytes))
      traffic.streaming +=
          count * abs(*stride).to_double() / machine.line_bytes *
          (footprint > static_cast<double>(machine.level2_bytes) ? distant_line : level2_line);
  }
  return traffic;
}

} // namespace cleave
