// A schedule with its nodes and steps numbered in the order of the text. One node may stand at two
// places of a tree, so every later phase speaks of places, by these numbers.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

using NodeId = Id<struct NodeKind>;
using StepId = Id<struct StepKind>;

constexpr NodeId root_node{0};

class Layout {
public:
  struct Site {
    const Node *node = nullptr;
    NodeId parent = none;
    NodeId end = none; // The first node that is not below this one.
    StepId first_step = none, end_step = none;
    DimSet open = 0;     // By this node or one above it.
    DimSet stripped = 0; // Likewise.
    DimSet jammed = 0;   // Likewise.
    bool encloses_loop = false;
  };

  explicit Layout(Schedule schedule);

  const Schedule &schedule() const { return schedule_; }
  std::size_t node_count() const { return sites_.size(); }
  std::size_t step_count() const { return steps_.size(); }
  IdRange<NodeId> nodes() const { return IdRange<NodeId>(sites_.size()); }
  // ID and the nodes below it.
  IdRange<NodeId> subtree(NodeId id) const { return {id, sites_[id].end}; }
  IdRange<StepId> steps(NodeId id = root_node) const {
    return {sites_[id].first_step, sites_[id].end_step};
  }

  const Site &site(NodeId id) const { return sites_[id]; }
  const Node &node(NodeId id) const { return *sites_[id].node; }
  const Step &step(StepId id) const { return *steps_[id].first; }
  NodeId block_of(StepId id) const { return steps_[id].second; }

  std::vector<NodeId> children(NodeId id) const;
  // ID and the nodes above it, outermost first.
  std::vector<NodeId> path(NodeId id) const;
  bool contains(NodeId outer, NodeId inner) const {
    return outer <= inner && inner < sites_[outer].end;
  }
  // The lowest node that contains both.
  NodeId common(NodeId a, NodeId b) const;
  // The nearest node of KIND for DIM that contains ID, or none.
  NodeId enclosing(Node::Kind kind, DimId dim, NodeId id) const;
  // The outermost Strip of DIM that contains ID, or none.
  NodeId outermost_strip(DimId dim, NodeId id) const;
  // The nearest For or Strip that contains ID, or none.
  NodeId loop_around(NodeId id) const;
  // Whether ID is a For with no loop inside it.
  bool is_innermost(NodeId id) const {
    return node(id).kind == Node::Kind::For && !sites_[id].encloses_loop;
  }

private:
  void add(const Node &node, NodeId parent);

  Schedule schedule_;
  std::vector<Site> sites_;
  std::vector<std::pair<const Step *, NodeId>> steps_;
};

// The rows that the nodes down to some place keep nonnegative.
struct PathRows {
  std::vector<Affine> exact; // Together they are the set of points at which the place is reached.
  std::vector<Affine> loose;
};

// Those of the nodes that contain ID but not BELOW, or of all if that is none.
PathRows rows_above(const Nest &nest, const Layout &layout, NodeId id, NodeId below = none);
// The rows that tie the dimension of the outermost STRIP to its start.
std::vector<Affine> within_strip(const Nest &nest, const Node &strip);
// That an outermost STRIP begins with an iteration of its range.
std::vector<Affine> bounds_of_start(const Nest &nest, const Layout &layout, NodeId strip);
// The exact rows above ID, and those that tie the starts of the strips above it to their dimensions
// or ranges.
std::vector<Affine> rows_known_at(const Nest &nest, const Layout &layout, NodeId id);

} // namespace cleave
