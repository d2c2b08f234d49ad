#include "model/plan/traffic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "model/plan/tuning.h"
#include "model/schedule/triangle.h"

namespace cleave {
namespace {

// What one stream touches in some part of a schedule.
struct Footprint {
  double bytes = 0;    // In whole lines.
  double run = 0;      // Bytes that it takes in a row before it jumps.
  double crowding = 1; // Times the room that it needs, for falling into few sets.
  NodeId owner = none; // The loop in which it is first touched.
};

using Extents = std::array<double, most_loops>; // By dimension: the iterations that are covered.

class Traffic {
public:
  Traffic(const Context &context, const Layout &layout, const Sizes &sizes)
      : context_(context), layout_(layout), sizes_(sizes), line_(context.machine().line_bytes),
        streams_(context.streams().size()), iteration_(layout.node_count() * streams_),
        whole_(iteration_.size()), cycles_(layout.node_count()) {}

  std::vector<double> run() {
    for (const NodeId id : layout_.nodes())
      if (layout_.node(id).kind == Node::Kind::Block)
        add_block(id);
    const auto level1 = static_cast<double>(context_.machine().level1_bytes);
    const auto level2 = static_cast<double>(context_.machine().level2_bytes);
    for (const Level &level :
         {Level{level1, tuning::level1_miss, true}, Level{level2, tuning::level2_miss, false},
          Level{level2 * tuning::level3_over_level2, tuning::level3_miss, false}})
      // What fits whole is taken to be there already.
      if (!fits(root_node, level))
        charge(root_node, 1, level);
    return std::move(cycles_);
  }

private:
  struct Level {
    double bytes;
    tuning::Miss miss;
    bool has_few_sets;
  };

  // The bytes by which STREAM moves in one iteration of MOTION; empty if that is a line or more.
  // An array whose strides are all given at run time is taken to be laid out as the source walks
  // it, which is the worst for any other order.
  std::optional<double> near_stride(const Stream &stream, const Stream::Motion &motion) const {
    if (motion.bytes)
      return std::abs(*motion.bytes) < line_ ? std::optional<double>(std::abs(*motion.bytes))
                                             : std::nullopt;
    const bool is_last = &motion == &stream.motions.back();
    return is_last && !stream.has_known_stride() ? std::optional(stream.size) : std::nullopt;
  }

  Footprint footprint(const Stream &stream, const Extents &extents) const {
    Footprint made;
    made.run = stream.size;
    double rows = 1;
    double along = 1; // Rows within the pitch last seen.
    unsigned pitch = none;
    for (const Stream::Motion &motion : stream.motions) {
      const double extent = extents[motion.dim];
      if (const std::optional<double> stride = near_stride(stream, motion)) {
        made.run += *stride * (extent - 1);
      } else if (extent > 1) {
        if (std::exchange(pitch, motion.unit) != motion.unit)
          rows *= std::exchange(along, 1);
        along += (extent - 1) * motion.steps;
        if (motion.bytes)
          made.crowding = static_cast<double>(std::gcd(*motion.bytes, tuning::aliasing_period));
      }
    }
    // The rows of a stencil are those of the neighbouring iterations.
    rows *= along + stream.rows - 1;
    const double row = made.run + static_cast<double>(line_) - stream.size;
    made.bytes = rows * row;
    made.crowding = std::max(1.0, made.crowding / row);
    return made;
  }

  void merge(std::vector<Footprint> &table, NodeId id, unsigned stream, const Footprint &it) const {
    Footprint &known = table[id * streams_ + stream];
    if (it.bytes > known.bytes * 2 || known.owner == none)
      known = it;
    else
      known.bytes = std::max(known.bytes, it.bytes);
  }

  void add_block(NodeId block) {
    std::vector<bool> seen(streams_);
    for (const StepId step : layout_.steps(block))
      if (const unsigned stream = context_.stream_of(layout_.step(step).statement);
          stream != none && !seen[stream]) {
        seen[stream] = true;
        add_stream(block, stream);
      }
  }

  // Follows one stream outwards from BLOCK.
  void add_stream(NodeId block, unsigned number) {
    const Stream &stream = context_.streams()[number];
    Extents extents;
    for (NodeId at = block; at != none; at = layout_.site(at).parent)
      if (const Node &node = layout_.node(at); node.kind == Node::Kind::For)
        extents[node.dim] = std::min<double>(node.grouping.width(), sizes_.trips[node.dim]);

    const NodeId loop = layout_.loop_around(block);
    Footprint now = footprint(stream, extents);
    now.owner = loop == none ? root_node : loop;
    bool has_jumped = false;
    for (NodeId at = block; at != none; at = layout_.site(at).parent) {
      merge(iteration_, at, number, now);
      if (const Node &node = layout_.node(at); node.is_loop() && (stream.dims & only(node.dim))) {
        extents[node.dim] = std::max(1.0, range_of(context_.nest(), layout_, at, sizes_));
        const Footprint wider = footprint(stream, extents);
        now = {wider.bytes, has_jumped ? now.run : wider.run, wider.crowding, now.owner};
        has_jumped |=
            wider.bytes > tuning::followed_streams * (wider.run + static_cast<double>(line_));
      }
      merge(whole_, at, number, now);
    }
  }

  // Whether one iteration of ID fits LEVEL.
  bool fits(NodeId id, const Level &level) const {
    double bytes = 0;
    for (unsigned stream = 0; stream < streams_; stream++) {
      const Footprint &it = iteration_[id * streams_ + stream];
      bytes += it.bytes * (level.has_few_sets ? it.crowding : 1);
    }
    return bytes <= level.bytes * tuning::usable_cache;
  }

  void charge(NodeId id, double runs, const Level &level) {
    const Node &node = layout_.node(id);
    if (node.kind != Node::Kind::Block && !fits(id, level)) {
      if (node.is_loop())
        runs *= std::max(1.0,
                         range_of(context_.nest(), layout_, id, sizes_) /
                             (node.kind == Node::Kind::Strip ? node.width : node.grouping.width()));
      for (const NodeId child : layout_.children(id))
        charge(child, runs * share_of_side(node), level);
      return;
    }
    const auto line = static_cast<double>(line_);
    for (unsigned stream = 0; stream < streams_; stream++) {
      const Footprint &it = whole_[id * streams_ + stream];
      if (it.owner == none)
        continue;
      const double weight = context_.streams()[stream].is_written ? tuning::written_line : 1;
      cycles_[it.owner] +=
          runs * it.bytes * (weight * level.miss.line / line + level.miss.jump / (it.run + line));
    }
  }

  const Context &context_;
  const Layout &layout_;
  const Sizes &sizes_;
  long line_;
  std::size_t streams_;
  // By node and stream: for one iteration of the node, and for all of one run.
  std::vector<Footprint> iteration_, whole_;
  std::vector<double> cycles_;
};

// A loop that has sunk into one which was skewed by it runs along a diagonal, and so for no more
// iterations than that one has.
struct Band {
  DimId across;
  double slope;
};

std::optional<Band> band_of(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &loop = layout.node(id);
  if (loop.kind != Node::Kind::For || loop.rows.size() < 4)
    return std::nullopt;
  const Variable own = variable_of(nest, loop.dim);
  for (const Affine &a : loop.rows)
    for (const Affine &b : loop.rows)
      if (const DimSet others = dims_in(nest, a) & ~only(loop.dim);
          others > only(loop.dim) && !(others & (others - 1)) && a.coefficient(own) > 0 &&
          !dims_in(nest, a + b))
        return Band{DimId(__builtin_ctzll(others)), a.coefficient(own).to_double()};
  return std::nullopt;
}

double own_range(const Nest &nest, const Layout &layout, NodeId loop, const Sizes &sizes) {
  const DimId dim = layout.node(loop).dim;
  const NodeId strip = layout.enclosing(Node::Kind::Strip, dim, layout.site(loop).parent);
  if (strip == none) {
    const auto [part, outer] = triangle_part(nest, layout.node(loop));
    if (part == TrianglePart::Neither)
      return sizes.trips[dim];
    const double side = layout.node(layout.outermost_strip(outer, loop)).width;
    const double diagonal = std::min(sizes.trips[dim], side / 2);
    return part == TrianglePart::Diagonal ? diagonal : sizes.trips[dim] - diagonal;
  }
  // All strips are taken to be equally long.
  const double whole = std::max(1.0, own_range(nest, layout, strip, sizes));
  return whole / std::ceil(whole / layout.node(strip).width);
}

} // namespace

double share_of_side(const Node &node) {
  return node.kind == Node::Kind::Split && !node.children[1]->children.empty() ? 0.5 : 1;
}

double range_of(const Nest &nest, const Layout &layout, NodeId loop, const Sizes &sizes) {
  const double range = own_range(nest, layout, loop, sizes);
  if (const std::optional<Band> band = band_of(nest, layout, loop))
    return std::min(range, std::max(1.0, sizes.trips[band->across] / band->slope));
  // It runs on until the last of the band has passed.
  if (layout.node(loop).kind == Node::Kind::For)
    for (const NodeId inner : layout.children(loop))
      if (const std::optional<Band> band = band_of(nest, layout, inner);
          band && band->across == layout.node(loop).dim)
        return range * own_range(nest, layout, inner, sizes) / range_of(nest, layout, inner, sizes);
  return range;
}

std::vector<double> miss_cycles(const Context &context, const Layout &layout, const Sizes &sizes) {
  if (context.machine().is_small)
    return std::vector<double>(layout.node_count());
  return Traffic(context, layout, sizes).run();
}

} // namespace cleave
