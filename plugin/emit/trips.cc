#include "emit/trips.h"

#include "model/domain.h"

namespace cleave {
namespace {

// With fewer, a loop's latch would seem never to run.
constexpr double fewest_trips = 2;
constexpr double fewest_guessed_trips = 8;
constexpr double most_guessed_trips = 1000;

} // namespace

bool is_profile_measured() { return profile_status_for_fn(cfun) == PROFILE_READ; }

Trips::Trips(const Region &region, const Nest &nest) {
  for (const Loop &loop : nest.loops) {
    const RegionLoop &original = region.loops[loop.source];
    const double trips = static_cast<double>(expected_loop_iterations_unbounded(original.loop)) + 1;
    trips_.push_back(is_profile_measured()
                         ? std::max(trips, fewest_trips)
                         : std::clamp(trips, fewest_guessed_trips, most_guessed_trips));
  }
}

double Trips::expected(const Layout &layout, NodeId loop, unsigned width) const {
  const Node &node = layout.node(loop);
  double range = trips_[node.dim];
  if (!is_profile_measured())
    return node.kind == Node::Kind::Strip ? fewest_trips : range;
  if (const NodeId strip = layout.enclosing(Node::Kind::Strip, node.dim, layout.site(loop).parent);
      strip != none)
    range = std::min<double>(range, layout.node(strip).width);
  return std::max(range / width, fewest_trips);
}

// GCC's bound on a loop of the source may come from what its body would do beyond it, such as leave
// an array. So it holds for a new loop only if that runs the body wherever the source's would.
unsigned long most_iterations(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &node = layout.node(id);
  const NodeId parent = layout.site(id).parent;
  const Loop &source = nest.loops[origin_of(node.dim)];
  bool is_as_written =
      source.gate == none && layout.site(parent).open == nest.chain_set(source.parent);
  for (const Affine &row : bounds_of(nest, origin_of(node.dim))) {
    const NodeId own = node.kind == Node::Kind::For ? id : parent;
    const std::vector<Affine> rows = rows_above(nest, layout, own).exact;
    is_as_written &= std::count(rows.begin(), rows.end(), row) ||
                     std::count(node.rows.begin(), node.rows.end(), row);
  }
  for (const StepId step : layout.steps(id))
    is_as_written &= layout.step(step).binding.empty();

  const unsigned long most = is_as_written ? source.most_trips : 0;
  const NodeId strip = layout.enclosing(Node::Kind::Strip, node.dim, parent);
  if (strip == none)
    return most;
  const unsigned long of_strip = most_iterations(nest, layout, strip);
  const unsigned long width = layout.node(strip).width;
  return std::min({most ? most : width, of_strip ? of_strip : width, width});
}

} // namespace cleave
