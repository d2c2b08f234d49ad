#include "model/schedule/layout.h"

#include <algorithm>

namespace cleave {

Layout::Layout(Schedule schedule) : schedule_(std::move(schedule)) { add(*schedule_, none); }

void Layout::add(const Node &node, NodeId parent) {
  const NodeId id(sites_.size());
  Site site = parent == none ? Site{} : sites_[parent];
  site.node = &node;
  site.parent = parent;
  site.first_step = StepId(steps_.size());
  site.encloses_loop = false;
  if (node.is_loop())
    (node.kind == Node::Kind::For ? site.open : site.stripped) |= only(node.dim);
  if (node.is_jammed())
    site.jammed |= only(node.dim);
  sites_.push_back(site);

  for (const Step &step : node.steps)
    steps_.emplace_back(&step, id);
  for (const Schedule &child : node.children) {
    const std::size_t below = sites_.size();
    add(*child, id);
    sites_[id].encloses_loop |= child->is_loop() || sites_[below].encloses_loop;
  }
  sites_[id].end = NodeId(sites_.size());
  sites_[id].end_step = StepId(steps_.size());
}

std::vector<NodeId> Layout::children(NodeId id) const {
  std::vector<NodeId> found;
  for (NodeId child(id + 1); child < sites_[id].end; child = sites_[child].end)
    found.push_back(child);
  return found;
}

std::vector<NodeId> Layout::path(NodeId id) const {
  std::vector<NodeId> found;
  for (; id != none; id = sites_[id].parent)
    found.push_back(id);
  std::reverse(found.begin(), found.end());
  return found;
}

NodeId Layout::common(NodeId a, NodeId b) const {
  while (!contains(a, b))
    a = sites_[a].parent;
  return a;
}

NodeId Layout::enclosing(Node::Kind kind, DimId dim, NodeId id) const {
  while (id != none && (node(id).kind != kind || node(id).dim != dim))
    id = sites_[id].parent;
  return id;
}

NodeId Layout::outermost_strip(DimId dim, NodeId id) const {
  NodeId found = none;
  for (; id != none; id = sites_[id].parent)
    if (node(id).kind == Node::Kind::Strip && node(id).dim == dim)
      found = id;
  return found;
}

NodeId Layout::loop_around(NodeId id) const {
  while (id != none && !node(id).is_loop())
    id = sites_[id].parent;
  return id;
}

PathRows rows_above(const Nest &nest, const Layout &layout, NodeId id, NodeId below) {
  PathRows rows;
  NodeId child = none;
  for (; id != none; child = id, id = layout.site(id).parent) {
    const Node &node = layout.node(id);
    const auto add = [&](const Affine &row) {
      const bool exact =
          node.kind != Node::Kind::Strip && !(dims_in(nest, row) & ~layout.site(id).open);
      (exact ? rows.exact : rows.loose).push_back(row);
    };
    // Which side of a Split is taken is settled below it.
    if (node.kind == Node::Kind::Split && child != none)
      add(child == id + 1 ? node.rows[0] : -node.rows[0] - Affine(1));
    if (below != none && layout.contains(id, below))
      break;
    if (node.is_loop())
      std::for_each(node.rows.begin(), node.rows.end(), add);
  }
  return rows;
}

std::vector<Affine> within_strip(const Nest &nest, const Node &strip) {
  const Affine offset =
      Affine::variable(variable_of(nest, strip.dim)) - Affine::variable(start_of(nest, strip.dim));
  return {offset, Affine(strip.width - 1) - offset};
}

std::vector<Affine> bounds_of_start(const Nest &nest, const Layout &layout, NodeId strip) {
  const DimId dim = layout.node(strip).dim;
  const DimSet fixed = layout.site(strip).open & ~layout.site(strip).jammed;
  std::vector<Affine> rows;
  for (const Affine &row : layout.node(strip).rows)
    if (!(dims_in(nest, row) & ~fixed & ~only(dim)))
      rows.push_back(
          row.substituted(variable_of(nest, dim), Affine::variable(start_of(nest, dim))));
  return rows;
}

std::vector<Affine> rows_known_at(const Nest &nest, const Layout &layout, NodeId id) {
  std::vector<Affine> rows = rows_above(nest, layout, id).exact;
  // Where a strip begins matters where its dimension is not open.
  for (const NodeId above : layout.path(id))
    if (const Node &strip = layout.node(above); strip.kind == Node::Kind::Strip &&
                                                !(layout.site(id).open & only(strip.dim)) &&
                                                layout.outermost_strip(strip.dim, id) == above)
      for (const Affine &row : bounds_of_start(nest, layout, above))
        rows.push_back(row);
  const DimSet tied = starts_in(nest, rows) & layout.site(id).open;
  for (const LoopId loop : nest.loop_ids())
    if (tied & only(loop))
      for (const Affine &row :
           within_strip(nest, layout.node(layout.outermost_strip(dim_of(loop), id))))
        rows.push_back(row);
  return rows;
}

} // namespace cleave
