#include "model/schedule/edit.h"

#include <utility>

#include "model/schedule/fuse.h"
#include "model/schedule/pack.h"
#include "model/schedule/sink.h"
#include "model/schedule/substitute.h"
#include "model/schedule/triangle.h"

namespace cleave {
namespace {

// The dimensions that a Strip or a Split at or above PLACE has cut. The cuts would not hold for a
// shifted or skewed dimension.
DimSet cut_dims(const Nest &nest, const Layout &layout, NodeId place) {
  DimSet dims = layout.site(place).stripped;
  for (const NodeId id : layout.path(place))
    if (layout.node(id).kind == Node::Kind::Split)
      dims |= dims_in(nest, layout.node(id).rows[0]) & ~layout.site(id).open;
  return dims;
}

// Makes what replaces one loop.
class Editor {
public:
  Editor(const Nest &nest, const Layout &layout, NodeId place)
      : nest_(nest), layout_(layout), place_(place), site_(layout.site(place)),
        loop_(layout.node(place)), cut_(cut_dims(nest, layout, place)) {}

  Schedule operator()(const edit::Distribute &it) const {
    const std::vector<Schedule> items = items_of(loop_);
    std::vector<Schedule> loops;
    for (const std::vector<unsigned> &part : it.parts) {
      std::vector<Schedule> body;
      std::vector<Step> steps;
      for (const unsigned index : part) {
        if (items[index]->kind == Node::Kind::Block) {
          steps.push_back(items[index]->steps[0]);
          continue;
        }
        body.push_back(make_block(std::exchange(steps, {})));
        body.push_back(items[index]);
      }
      body.push_back(make_block(std::move(steps)));
      loops.push_back(with_children(loop_, body));
    }
    return make_sequence(loops);
  }

  // It replaces more than one loop; see apply.
  Schedule operator()(const edit::Fuse &) const { return nullptr; }

  Schedule operator()(const edit::Sink &it) const {
    return sink(nest_, loop_, it.spared, site_.stripped & only(loop_.dim));
  }

  Schedule operator()(const edit::Skew &it) const {
    if (it.by == loop_.dim || !(site_.open & only(it.by)) || (cut_ & only(loop_.dim)))
      return nullptr;
    const Affine old = Affine::variable(variable_of(nest_, loop_.dim)) -
                       Affine::variable(variable_of(nest_, it.by), it.factor);
    return substitute(nest_, loop_, loop_.dim, old, loop_.dim);
  }

  Schedule operator()(const edit::Strip &it) const {
    Node strip;
    strip.kind = Node::Kind::Strip;
    strip.dim = loop_.dim;
    strip.rows = loop_.rows;
    strip.width = it.width;
    return with_children(strip, {std::make_shared<const Node>(loop_)});
  }

  Schedule operator()(const edit::CutTriangle &it) const {
    return site_.stripped & only(loop_.dim) ? nullptr : cut_triangle(nest_, loop_, it.width);
  }

  Schedule operator()(const edit::Pack &it) const {
    return pack(nest_, layout_, place_, it.across);
  }

  Schedule operator()(const edit::Group &it) const {
    Node grouped = loop_;
    grouped.grouping = it.grouping;
    return std::make_shared<const Node>(std::move(grouped));
  }

  Schedule operator()(const edit::Split &it) const {
    if (dims_in(nest_, it.condition) & ~site_.open)
      return nullptr;
    Node first = loop_;
    Node second = loop_;
    if (it.condition.mentions(variable_of(nest_, loop_.dim))) {
      first.rows.push_back(it.condition);
      second.rows.push_back(-it.condition - Affine(1));
    }
    Node split;
    split.kind = Node::Kind::Split;
    split.rows = {it.condition};
    return with_children(split, {std::make_shared<const Node>(std::move(first)),
                                 std::make_shared<const Node>(std::move(second))});
  }

  Schedule operator()(const edit::Choose &it) const {
    Node choice;
    choice.kind = Node::Kind::Choice;
    choice.rows = it.factors;
    choice.limit = it.limit;
    const Schedule copy = std::make_shared<const Node>(loop_);
    return with_children(choice, {copy, copy});
  }

private:
  const Nest &nest_;
  const Layout &layout_;
  NodeId place_;
  const Layout::Site &site_;
  const Node &loop_;
  DimSet cut_;
};

unsigned index_among_siblings(const Layout &layout, NodeId place) {
  unsigned index = 0;
  for (NodeId at(layout.site(place).parent + 1); at != place; at = layout.site(at).end)
    index++;
  return index;
}

// LAYOUT's schedule with NODE at PLACE.
Schedule replace(const Layout &layout, NodeId place, Schedule node) {
  for (NodeId parent; (parent = layout.site(place).parent) != none; place = parent) {
    std::vector<Schedule> children = layout.node(parent).children;
    children[index_among_siblings(layout, place)] = node;
    node = with_children(layout.node(parent), children);
  }
  return node;
}

} // namespace

std::vector<Schedule> items_of(const Node &loop) {
  std::vector<Schedule> items;
  for (const Schedule &child : loop.children) {
    for (const Step &step : child->steps)
      items.push_back(make_block({step}));
    if (child->kind != Node::Kind::Block)
      items.push_back(child);
  }
  return items;
}

Schedule apply(const Nest &nest, const Layout &layout, const Edit &edit) {
  NodeId place = edit.place;
  if (place == none)
    return nullptr;
  const auto *strip = std::get_if<edit::Strip>(&edit.action);
  if (strip && layout.node(place).kind == Node::Kind::Strip) {
    Node resized = layout.node(place);
    resized.width = strip->width;
    return replace(layout, place, std::make_shared<const Node>(std::move(resized)));
  }
  if (layout.node(place).kind != Node::Kind::For)
    return nullptr;
  Schedule made;
  if (const auto *fusion = std::get_if<edit::Fuse>(&edit.action)) {
    const unsigned index = index_among_siblings(layout, place);
    place = layout.site(place).parent;
    made = fuse(nest, layout.node(place), index, fusion->shift, cut_dims(nest, layout, place));
  } else {
    made = std::visit(Editor(nest, layout, place), edit.action);
  }
  return made ? replace(layout, place, made) : nullptr;
}

} // namespace cleave
