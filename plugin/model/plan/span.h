// A run of neighbouring nodes, named so that edits within it do not change the name. Edits leave
// the numbers of the nodes ahead of them alone, and the count of those behind.
#pragma once

#include "model/schedule/layout.h"

namespace cleave {

class Span {
public:
  // The node ID and whatever replaces it.
  static Span of(const Layout &layout, NodeId id) { return {layout, id, id}; }
  // Its children.
  static Span inside(const Layout &layout, NodeId id) { return {layout, NodeId(id + 1), id}; }

  // All Fors in it, or only the outermost; the last first, so that each can be edited in turn.
  std::vector<NodeId> loops(const Layout &layout, bool outermost_only = true) const {
    std::vector<NodeId> found;
    for (NodeId id = first_; id < layout.node_count() - behind_;) {
      const bool is_for = layout.node(id).kind == Node::Kind::For;
      if (is_for)
        found.insert(found.begin(), id);
      id = is_for && outermost_only ? layout.site(id).end : NodeId(id + 1);
    }
    return found;
  }

private:
  Span(const Layout &layout, NodeId first, NodeId last)
      : first_(first), behind_(layout.node_count() - layout.site(last).end) {}

  NodeId first_;
  std::size_t behind_;
};

} // namespace cleave
