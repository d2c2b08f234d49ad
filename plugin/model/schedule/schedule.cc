#include "model/schedule/schedule.h"

#include <algorithm>

namespace cleave {
namespace {

void flatten(const std::vector<Node> &nodes, std::vector<Node> &flat) {
  for (const Node &node : nodes)
    if (node.kind == Node::Kind::Sequence)
      flatten(node.children, flat);
    else
      flat.push_back(node);
}

// BODY with a copy of POINT, a childless Loop, around each run of nodes at which sinking ends.
std::vector<Node> sink_into(const Node &point, const std::vector<Node> &body, Depth depth) {
  std::vector<Node> flat;
  flatten(body, flat);
  std::vector<Node> result;
  bool in_run = false;
  for (Node &node : flat) {
    if (node.encloses_loop() || (node.iterates() && depth == Depth::Innermost)) {
      node.children = sink_into(point, node.children, depth);
      result.push_back(std::move(node));
      in_run = false;
      continue;
    }
    if (!in_run)
      result.push_back(point);
    in_run = true;
    result.back().children.push_back(std::move(node));
  }
  return result;
}

void collect_leaves(const Node &node, std::vector<const Node *> &path, std::vector<Leaf> &leaves) {
  if (node.kind == Node::Kind::Step) {
    leaves.push_back({&node, path});
    return;
  }
  path.push_back(&node);
  for (const Node &child : node.children)
    collect_leaves(child, path, leaves);
  path.pop_back();
}

} // namespace

bool Node::encloses_loop() const {
  return std::any_of(children.begin(), children.end(),
                     [](const Node &child) { return child.iterates() || child.encloses_loop(); });
}

Node make_step(StatementId statement) {
  Node node;
  node.kind = Node::Kind::Step;
  node.statement = statement;
  return node;
}

Node make_sequence(std::vector<Node> children) {
  Node node;
  node.children = std::move(children);
  return node;
}

Node make_loop(LoopId loop, std::vector<Node> children) {
  Node node = make_sequence(std::move(children));
  node.kind = Node::Kind::Loop;
  node.loop = loop;
  return node;
}

Node make_tile(LoopId loop, unsigned width, std::vector<Node> children) {
  Node node = make_loop(loop, std::move(children));
  node.kind = Node::Kind::Tile;
  node.width = node.wanted_width = width;
  return node;
}

Node make_split(const Affine &condition, Node first, Node second) {
  Node node =
      make_sequence({make_sequence({std::move(first)}), make_sequence({std::move(second)})});
  node.kind = Node::Kind::Split;
  node.condition = condition;
  return node;
}

Node original_schedule(const Nest &nest) {
  Node root;
  for (StatementId id = 0; id < nest.statements.size(); id++) {
    if (nest.statements[id].kind == Statement::Kind::Invariant)
      continue;
    Node *parent = &root;
    for (const LoopId loop : nest.chain(nest.statements[id].loop)) {
      if (parent->children.empty() || parent->children.back().loop != loop)
        parent->children.push_back(make_loop(loop, {}));
      parent = &parent->children.back();
    }
    parent->children.push_back(make_step(id));
  }
  return root;
}

Node sink(const Node &loop, Depth depth) {
  return make_sequence(sink_into(make_loop(loop.loop, {}), loop.children, depth));
}

Node unroll_and_jam(const Node &loop, unsigned width) {
  Node copies = make_loop(loop.loop, {});
  copies.unrolled = true;
  copies.width = width;
  Node tile = make_tile(loop.loop, width, sink_into(copies, loop.children, Depth::Innermost));
  tile.unrolled = true;
  return tile;
}

LoopSet Leaf::open_loops(std::size_t count) const {
  LoopSet open = 0;
  for (std::size_t i = 0; i < count; i++)
    if (path[i]->kind == Node::Kind::Loop)
      open |= only(path[i]->loop);
  return open;
}

const Node *Leaf::tile_of(LoopId loop, std::size_t count) const {
  for (std::size_t i = 0; i < count; i++)
    if (path[i]->kind == Node::Kind::Tile && path[i]->loop == loop)
      return path[i];
  return nullptr;
}

std::vector<Affine> Leaf::range() const {
  std::vector<Affine> rows;
  for (std::size_t i = 0; i + 1 < path.size(); i++)
    if (path[i]->kind == Node::Kind::Split)
      rows.push_back(path[i + 1] == &path[i]->children.front() ? path[i]->condition
                                                               : -path[i]->condition - Affine(1));
  return rows;
}

std::vector<Leaf> leaves_of(const Node &schedule) {
  std::vector<const Node *> path;
  std::vector<Leaf> leaves;
  collect_leaves(schedule, path, leaves);
  return leaves;
}

std::size_t shared_depth(const Leaf &a, const Leaf &b) {
  return std::mismatch(a.path.begin(), a.path.end(), b.path.begin(), b.path.end()).first -
         a.path.begin();
}

} // namespace cleave
