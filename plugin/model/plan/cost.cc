#include "model/plan/cost.h"

#include <algorithm>
#include <cmath>

#include "model/plan/body.h"
#include "model/plan/iteration.h"

namespace cleave {
namespace {

// Cycles to enter and leave a loop, the mispredicted exit included, and the same for a vector loop
// with its tests for the remainder.
constexpr double loop_overhead = 5;
constexpr double vector_loop_overhead = 10;
// Instructions that a processor holds in flight. A loop shorter than this overlaps with its next
// run, which hides part of a recurrence.
constexpr double window = 160;
// The share of the work beside a recurrence that delays it all the same.
constexpr double interference = 0.15;

class Estimator {
public:
  Estimator(const Context &context, const Storage &storage, bool vectorize)
      : context_(context), storage_(storage), vectorize_(vectorize), range_(context.trips) {}

  double cycles(Node &node, std::size_t depth) {
    if (node.kind == Node::Kind::Step)
      return lone_step(context_.nest.statements[storage_.leaves[leaf_++].statement()]);
    if (node.iterates() && !node.encloses_loop())
      return innermost(node, depth);

    double repeats = node.kind == Node::Kind::Loop ? range_[node.loop] : 1;
    if (node.kind == Node::Kind::Tile) {
      range_[node.loop] = std::min<double>(node.width, context_.trips[node.loop]);
      repeats = context_.trips[node.loop] / range_[node.loop];
    }
    double body = 0;
    for (Node &child : node.children)
      body += cycles(child, depth + 1);
    if (node.kind == Node::Kind::Tile)
      range_[node.loop] = context_.trips[node.loop];
    const bool loops = node.iterates() || node.kind == Node::Kind::Tile;
    return loops ? loop_overhead + repeats * (body + 1) : repeats * body;
  }

private:
  double lone_step(const Statement &statement) const {
    const Work &work = statement.work;
    return work.frequency * (work.slots / context_.machine.issue_width + work.busy);
  }

  double innermost(Node &node, std::size_t depth) {
    const Body body(context_, storage_, leaf_, depth);
    leaf_ = body.end;
    const double trips = range_[node.loop];
    const Iteration one = scalar_iteration(body);
    const double exposed = std::min(1.0, trips * one.instructions / window);
    const double chain = one.recurrence * exposed;
    const double each = std::max(one.cycles, chain) + interference * std::min(one.cycles, chain);
    const double scalar = loop_overhead + trips * each;
    node.vector = false;
    if (!vectorize_ || !context_.machine.vector_bytes || vector_obstacle(body))
      return scalar;

    const Iteration wide = vector_iteration(body);
    // GCC finishes with vectors of half the size, then with scalars. Only the last strip is ragged.
    const Loop &loop = context_.nest.loops[node.loop];
    const double half = std::max(wide.lanes / 2, 1.0);
    const double ragged = (loop.upper - loop.lower).is_constant()
                              ? std::fmod(context_.trips[node.loop], half)
                              : (half - 1) / 2;
    const double left = trips < half ? trips : ragged * trips / context_.trips[node.loop];
    const double vector = vector_loop_overhead + (trips - left) * wide.cycles + left * each;
    node.vector = vector < scalar;
    return std::min(vector, scalar);
  }

  const Context &context_;
  const Storage &storage_;
  bool vectorize_;
  std::vector<double> range_; // By loop: the iterations of its current strip, or all of them.
  unsigned leaf_ = 0;         // The next leaf that the walk will meet.
};

} // namespace

double estimate_cycles(const Context &context, Node &schedule, const Storage &storage,
                       bool vectorize) {
  return Estimator(context, storage, vectorize).cycles(schedule, 0);
}

unsigned long estimate_size(const Storage &storage) {
  unsigned long size = 0;
  for (const Leaf &leaf : storage.leaves) {
    unsigned long copies = 1;
    for (const Node *node : leaf.path)
      if (node->kind == Node::Kind::Tile && node->unrolled)
        copies *= node->width + 1;
    size += copies;
  }
  return size;
}

} // namespace cleave
