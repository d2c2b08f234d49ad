#include "model/schedule/order.h"

#include "model/domain.h"

namespace cleave {
namespace {

// B's counter of LOOP, less A's.
Affine source_distance(const Nest &nest, const Step &a, const Step &b, LoopId loop) {
  const Affine counter = Affine::variable(nest.loops[loop].counter);
  return twin(nest, b.bound(counter)) - a.bound(counter);
}

// PAIRS of A and B agree in the counters EQUAL. A Strip around both that nothing else tells apart
// then has one start for the two.
void share_starts(const Nest &nest, const Layout &layout, StepId a, StepId b, LoopSet equal,
                  System &pairs) {
  if (!layout.step(a).binding.empty() || !layout.step(b).binding.empty())
    return;
  for (const NodeId id : layout.path(layout.common(layout.block_of(a), layout.block_of(b)))) {
    const Layout::Site &site = layout.site(id);
    if (const DimId dim = site.node->dim;
        layout.outermost_strip(dim, id) == id && !((site.open | site.stripped) & ~equal)) {
      const Affine start = Affine::variable(start_of(nest, dim));
      pairs.require_zero(twin(nest, start) - start);
    }
  }
}

// Follows a set of pairs down the loops that hold both steps.
class Descent {
public:
  Descent(const Nest &nest, const Layout &layout, StepId a, StepId b, SolverLimit &limit)
      : nest_(nest), layout_(layout), a_(a), b_(b), limit_(limit),
        shared_(layout.path(layout.common(layout.block_of(a), layout.block_of(b)))) {
    for (const StepId step : {a, b})
      for (NodeId id = layout.block_of(step); id != none; id = layout.site(id).parent)
        anchored_ |= starts_in(nest, layout.node(id).rows);
  }

  // Whether the schedule runs A first in each of PAIRS. They are known to agree in the dimensions
  // EQUAL, and to have A the smaller in LESS.
  bool runs_a_first(System pairs, DimSet equal, DimId less) const {
    for (const NodeId id : shared_) {
      const Node &node = layout_.node(id);
      if (!node.is_loop())
        continue;
      if (equal & only(node.dim)) {
        share_start(id, pairs);
        continue;
      }
      const Affine distance = distance_in(nest_, node.dim);
      if (node.dim != less && !never_negative(pairs, distance))
        return false;
      const unsigned width = ordered_from(nest_, layout_, id, a_, b_);
      if (node.dim == less && width == 1)
        return true;
      if (width == 1)
        pairs.require_zero(distance);
      else
        pairs.require_nonnegative(Affine(width - 1) - distance);
      share_start(id, pairs);
    }
    keep_ties(pairs);
    return a_ < b_ || proved_empty(pairs, limit_);
  }

private:
  bool never_negative(System pairs, const Affine &distance) const {
    pairs.require_nonnegative(-distance - Affine(1));
    return proved_empty(pairs, limit_);
  }

  // The pairs that LOOP has not put in order are in one strip of it.
  void share_start(NodeId loop, System &pairs) const {
    const DimId dim = layout_.node(loop).dim;
    const Affine start = Affine::variable(start_of(nest_, dim));
    if (!(anchored_ & only(dim)) || layout_.outermost_strip(dim, loop) != loop)
      return;
    pairs.require_zero(twin(nest_, start) - start);
    for (const Affine &row : bounds_of_start(nest_, layout_, loop))
      pairs.require_nonnegative(row);
    for (const Affine &row : within_strip(nest_, layout_.node(loop))) {
      pairs.require_nonnegative(row);
      pairs.require_nonnegative(twin(nest_, row));
    }
  }

  // Leaves of PAIRS, which are in one group, those that only the order of the text decides. The
  // unrolled copies of a block run one after the other.
  void keep_ties(System &pairs) const {
    if (layout_.block_of(a_) != layout_.block_of(b_))
      return;
    for (const NodeId id : shared_)
      if (layout_.node(id).grouping.mode == Grouping::Mode::Unrolled)
        pairs.require_zero(distance_in(nest_, layout_.node(id).dim));
  }

  const Nest &nest_;
  const Layout &layout_;
  StepId a_, b_;
  SolverLimit &limit_;
  std::vector<NodeId> shared_;
  DimSet anchored_ = 0; // The dimensions whose start is in the rows above A or B.
};

} // namespace

unsigned ordered_from(const Nest &nest, const Layout &layout, NodeId loop, StepId a, StepId b) {
  const Node &node = layout.node(loop);
  if (node.kind == Node::Kind::Strip)
    return node.width;
  // A scatter or a call keeps its own order, unless an overlap makes an iteration run twice.
  const bool in_turn = a == b && nest.statements[layout.step(a).statement].takes_lanes_in_turn() &&
                       node.grouping.mode == Grouping::Mode::Lanes && !node.grouping.overlaps() &&
                       layout.loop_around(layout.block_of(a)) == loop;
  return in_turn ? 1 : node.grouping.width();
}

Affine distance_in(const Nest &nest, DimId dim) {
  const Variable variable = variable_of(nest, dim);
  return Affine::variable(twin(nest, variable)) - Affine::variable(variable);
}

System collisions(const Nest &nest, const Layout &layout, StepId a, StepId b) {
  const Step &first_step = layout.step(a);
  const Step &second_step = layout.step(b);
  const Statement &first = nest.statements[first_step.statement];
  const Statement &second = nest.statements[second_step.statement];
  System system;
  for (const Affine &row : rows_known_at(nest, layout, layout.block_of(a)))
    system.require_nonnegative(row);
  for (const Affine &row : rows_known_at(nest, layout, layout.block_of(b)))
    system.require_nonnegative(twin(nest, row));

  if (first.accesses_variable()) {
    for (const LoopId loop : nest.chain(nest.loops[first.carrier].parent))
      system.require_zero(source_distance(nest, first_step, second_step, loop));
    share_starts(nest, layout, a, b, nest.chain_set(nest.loops[first.carrier].parent), system);
  } else if (first.access.object == second.access.object) {
    const std::size_t count = first.access.subscripts.size();
    for (std::size_t i = 0; i < count; i++) {
      const Affine gap = twin(nest, second_step.bound(second.access.subscripts[i])) -
                         first_step.bound(first.access.subscripts[i]);
      if (i + 1 < count || (first.access.extent == 1 && second.access.extent == 1)) {
        system.require_zero(gap);
      } else {
        system.require_nonnegative(Affine(first.access.extent - 1) - gap);
        system.require_nonnegative(Affine(second.access.extent - 1) + gap);
      }
    }
  }
  add_facts(nest, system, false);
  return system;
}

bool keeps_order(const Nest &nest, const Layout &layout, StepId a, StepId b, const System &pairs,
                 SolverLimit &limit) {
  const Step &first = layout.step(a);
  const Step &second = layout.step(b);
  const Descent descent(nest, layout, a, b, limit);
  // Where counters are dimensions, what is known of them saves questions.
  const bool is_plain = first.binding.empty() && second.binding.empty();

  // The source runs A first if its counter is the smaller in the first loop where they differ, or
  // if they differ in none and A comes first in the text.
  System same_so_far = pairs;
  DimSet equal = 0;
  for (const LoopId loop : nest.common_loops(first.statement, second.statement)) {
    const Affine distance = source_distance(nest, first, second, loop);
    System carried = same_so_far;
    carried.require_nonnegative(distance - Affine(1));
    if (!descent.runs_a_first(std::move(carried), equal, is_plain ? dim_of(loop) : none))
      return false;
    same_so_far.require_zero(distance);
    equal |= is_plain ? only(loop) : 0;
  }
  return first.statement >= second.statement ||
         descent.runs_a_first(std::move(same_so_far), equal, none);
}

} // namespace cleave
