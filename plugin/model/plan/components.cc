#include "model/plan/components.h"

#include <algorithm>

namespace cleave {
namespace {

using Edge = Components::Edge;

// The dependences between the children of LOOP.
std::vector<Edge> child_edges(const Context &context, const Node &loop, LoopSet open,
                              bool may_delay) {
  const Nest &nest = context.nest;
  std::vector<unsigned> child_of(nest.statements.size(), none);
  for (unsigned child = 0; child < loop.children.size(); child++)
    for (const Leaf &leaf : leaves_of(loop.children[child]))
      child_of[leaf.statement()] = child;

  std::vector<Edge> edges;
  const auto add = [&](StatementId from, StatementId to, const Dependence *dependence) {
    if (child_of[from] != none && child_of[to] != none)
      edges.push_back({child_of[from], child_of[to], dependence});
  };
  for (StatementId id = 0; id < nest.statements.size(); id++)
    for (const StatementId input : nest.statements[id].inputs())
      add(input, id, nullptr);
  for (const Dependence &dependence : context.dependences) {
    const bool lifted_by_delay = may_delay && dependence.kind == Dependence::Kind::Anti &&
                                 nest.statements[dependence.source].carrier == loop.loop;
    if (active(dependence, open) && !lifted_by_delay)
      add(dependence.source, dependence.sink, &dependence);
  }
  return edges;
}

// Tarjan's search, against the edges: it completes a component after all that lead to it.
class Search {
public:
  Search(unsigned count, const std::vector<Edge> &edges, Components &found)
      : before_(count), number_(count, none), found_(found) {
    found.of.assign(count, none);
    for (const Edge &edge : edges)
      before_[edge.to].push_back(edge.from);
    for (std::vector<unsigned> &list : before_)
      std::sort(list.begin(), list.end());
    for (unsigned child = 0; child < count; child++)
      if (number_[child] == none)
        visit(child);
  }

private:
  // Returns the least position on the stack that CHILD can reach.
  unsigned visit(unsigned child) {
    const unsigned position = number_[child] = stack_.size();
    unsigned low = position;
    stack_.push_back(child);
    for (const unsigned other : before_[child])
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

Components find_components(const Context &context, const Node &loop, LoopSet open, bool may_delay) {
  const std::vector<Edge> edges = child_edges(context, loop, open, may_delay);
  Components components;
  const Search search(loop.children.size(), edges, components);
  for (const Edge &edge : edges) {
    const Edge between{components.of[edge.from], components.of[edge.to], edge.dependence};
    (between.from == between.to ? components.inside : components.edges).push_back(between);
  }
  return components;
}

} // namespace cleave
