#include "model/plan/components.h"

#include <algorithm>

namespace cleave {
namespace {

using Edge = Components::Edge;

// By statement, the item of LOOP that holds it or none; and the number of items.
std::pair<std::vector<unsigned>, unsigned> number_items(const Nest &nest, const Layout &layout,
                                                        NodeId loop) {
  std::vector<unsigned> item_of(nest.statements.size(), none);
  unsigned count = 0;
  for (const NodeId child : layout.children(loop)) {
    const bool is_block = layout.node(child).kind == Node::Kind::Block;
    for (const StepId step : layout.steps(child))
      item_of[layout.step(step).statement] = is_block ? count++ : count;
    count += !is_block;
  }
  return {item_of, count};
}

std::vector<Edge> item_edges(const Context &context, const Layout &layout, NodeId loop,
                             const std::vector<unsigned> &item_of, bool may_delay) {
  const Nest &nest = context.view();
  const DimId dim = layout.node(loop).dim;
  std::vector<Edge> edges;
  const auto add = [&](StatementId from, StatementId to, const Dependence *dependence) {
    if (item_of[from] != none && item_of[to] != none)
      edges.push_back({item_of[from], item_of[to], dependence});
  };
  for (const StatementId id : nest.statement_ids())
    for (const StatementId input : nest.statements[id].inputs())
      add(input, id, nullptr);
  const DimSet serial = layout.site(loop).open & ~layout.site(loop).jammed & ~only(dim);
  for (const Dependence &dependence : context.dependences(layout, loop)) {
    const bool lifted_by_delay = may_delay && dependence.kind == Dependence::Kind::Anti &&
                                 nest.statements[dependence.source].carrier == origin_of(dim);
    if (is_active(dependence, serial) && !lifted_by_delay)
      add(dependence.source, dependence.sink, &dependence);
  }
  return edges;
}

// Tarjan's search, against the edges: it completes a component after all that lead to it.
class Tarjan {
public:
  Tarjan(unsigned count, const std::vector<Edge> &edges, Components &found)
      : before_(count), number_(count, none), found_(found) {
    found.of.assign(count, none);
    for (const Edge &edge : edges)
      before_[edge.to].push_back(edge.from);
    for (std::vector<unsigned> &list : before_)
      std::sort(list.begin(), list.end());
    for (unsigned item = 0; item < count; item++)
      if (number_[item] == none)
        visit(item);
  }

private:
  // Returns the least position on the stack that ITEM can reach.
  unsigned visit(unsigned item) {
    const unsigned position = number_[item] = stack_.size();
    unsigned low = position;
    stack_.push_back(item);
    for (const unsigned other : before_[item])
      if (found_.of[other] == none)
        low = std::min(low, number_[other] == none ? visit(other) : number_[other]);
    if (low == position) {
      std::vector<unsigned> members(stack_.begin() + position, stack_.end());
      stack_.resize(position);
      std::sort(members.begin(), members.end());
      for (const unsigned member : members)
        found_.of[member] = found_.members.size();
      found_.members.push_back(members);
    }
    return low;
  }

  std::vector<std::vector<unsigned>> before_;
  std::vector<unsigned> number_, stack_;
  Components &found_;
};

} // namespace

Components find_components(const Context &context, const Layout &layout, NodeId loop,
                           bool may_delay) {
  const auto [item_of, count] = number_items(context.nest(), layout, loop);
  const std::vector<Edge> edges = item_edges(context, layout, loop, item_of, may_delay);
  Components components;
  const Tarjan search(count, edges, components);
  for (const Edge &edge : edges) {
    const Edge between{components.of[edge.from], components.of[edge.to], edge.dependence};
    (between.from == between.to ? components.inside : components.edges).push_back(between);
  }
  return components;
}

} // namespace cleave
