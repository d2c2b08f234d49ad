#include "model/plan/directions.h"

#include <utility>

#include "model/schedule/order.h"

namespace cleave {
namespace {

// PATH leads to the lowest node that holds both A and B.
bool is_broken(const Context &context, const Layout &layout, const Dependence &dependence, StepId a,
               StepId b, const std::vector<NodeId> &path) {
  bool is_later_copy = false;
  for (const NodeId id : path) {
    const Node &node = layout.node(id);
    if (!node.is_loop())
      continue;
    // The two ends may fall into neighbouring strips or groups, however wide those are.
    if (dependence.greater & only(node.dim))
      return true;
    if (!(dependence.less & only(node.dim)))
      continue;
    const long width = ordered_from(context.nest(), layout, id, a, b);
    if (context.distance(dependence, node.dim).value_or(1) >= width)
      return false;
    is_later_copy |= node.grouping.mode == Grouping::Mode::Unrolled;
  }
  return a >= b && !(is_later_copy && layout.block_of(a) == layout.block_of(b));
}

// Whether A and B are in the two halves of a triangle that was cut at SCOPE. Directions cannot tell
// that its rectangle keeps clear of its own strip. The verifier has shown that when it was cut, for
// all that no outer loop carries.
bool crosses_a_cut(const Nest &nest, const Layout &layout, const Dependence &dependence, StepId a,
                   StepId b, NodeId scope) {
  const Node &strip = layout.node(scope);
  const auto is_late = [&](StepId step) {
    return layout.node(layout.enclosing(Node::Kind::For, strip.dim, layout.block_of(step)))
        .is_second_half;
  };
  return strip.kind == Node::Kind::Strip && is_late(a) != is_late(b) &&
         !(dependence.less & nest.chain_set(nest.loops[origin_of(strip.dim)].parent));
}

} // namespace

const Dependence *broken_dependence(const Context &context, const Layout &layout,
                                    const Storage &storage) {
  // The steps of each statement, as a linked list.
  std::vector<StepId> first(context.nest().statements.size());
  std::vector<StepId> next(layout.step_count());
  for (const StepId id : layout.steps())
    next[id] = std::exchange(first[layout.step(id).statement], id);
  std::vector<std::vector<NodeId>> paths(layout.node_count());

  const auto breaks = [&](const Dependence &dependence, StepId a, StepId b) {
    const NodeId scope = layout.common(layout.block_of(a), layout.block_of(b));
    // The pieces of a split range keep the order of the source between them.
    if (layout.node(scope).kind == Node::Kind::Split)
      return false;
    const SlotId slot = storage.variable(a);
    if (slot != none && slot == storage.variable(b) && storage.slots()[slot].delays())
      return false;
    if (paths[scope].empty())
      paths[scope] = layout.path(scope);
    return is_broken(context, layout, dependence, a, b, paths[scope]) &&
           !crosses_a_cut(context.nest(), layout, dependence, a, b, scope);
  };

  const Dependences *done = nullptr;
  for (const NodeId place : layout.nodes()) {
    const Dependences &piece = context.dependences(layout, place);
    if (done && &piece <= done)
      continue;
    done = &piece;
    for (const Dependence &dependence : piece)
      for (StepId a = first[dependence.source]; a != none; a = next[a])
        for (StepId b = first[dependence.sink]; b != none; b = next[b])
          if (&context.dependences(layout, layout.block_of(a)) == &piece &&
              breaks(dependence, a, b))
            return &dependence;
  }
  return nullptr;
}

} // namespace cleave
