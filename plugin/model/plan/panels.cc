#include "model/plan/panels.h"

#include <algorithm>

#include "model/plan/grouping.h"
#include "model/plan/starts.h"
#include "model/plan/tuning.h"
#include "model/schedule/pack.h"
#include "model/schedule/triangle.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

// The For of DIM around ANCHOR: on the diagonal of a cut triangle, or off it.
NodeId loop_around(const Nest &nest, const Sketch &sketch, StatementId anchor, DimId dim,
                   bool on_diagonal = false) {
  const Layout &layout = *sketch.layout;
  for (const StepId step : layout.steps()) {
    if (layout.step(step).statement != anchor)
      continue;
    const std::vector<NodeId> path = layout.path(layout.block_of(step));
    if (on_diagonal == std::any_of(path.begin(), path.end(), [&](NodeId id) {
          return triangle_part(nest, layout.node(id)).first == TrianglePart::Diagonal;
        }))
      return layout.enclosing(Node::Kind::For, dim, path.back());
  }
  return none;
}

// Which loop does what.
struct Roles {
  DimId outer, inner; // The two around the sum, in their order.
  DimId sum;
  DimId lanes, rows; // The same two. The rows share the panel.
};

class PanelSearch {
public:
  PanelSearch(Search &search, const Candidate &start, NodeId innermost)
      : search_(search), context_(search.context()), nest_(search.nest()), start_(start),
        innermost_(innermost), layout_(start.layout()) {
    for (const StepId step : layout_.steps(innermost))
      if (nest_.statements[layout_.step(step).statement].writes())
        anchor_ = layout_.step(step).statement;
  }

  Candidate run(Roles roles) {
    Candidate best;
    const unsigned lanes =
        context_.machine().lane_bytes / element_bytes(context_, layout_, innermost_).second;
    if (lanes < 2 || anchor_ == none || !suits(roles) || crosses_the_results(roles))
      return best;
    Sketch sketch = start_.sketch;
    if (layout_.node(innermost_).dim != roles.sum)
      sketch = edited(sketch, roles.sum, edit::Sink{});
    // A band of rows should stay in the cache while the panels pass over it, so it goes outermost.
    if (roles.lanes == roles.outer && is_rectangle(roles))
      if (Sketch swapped = edited(sketch, roles.outer, edit::Sink{1});
          swapped && is_verified(nest_, swapped)) {
        sketch = std::move(swapped);
        std::swap(roles.outer, roles.inner);
      }
    for (const unsigned copies : {2, 3, 4})
      if (!search_.offer(best, tuned(sketch, roles,
                                     {Mode::Lanes, copies, lanes, Grouping::Remainder::Overlap})))
        break;
    return best;
  }

private:
  // Results must stay in registers throughout the sum, and some load must be worth a panel.
  bool suits(const Roles &roles) const {
    bool has_shared_load = false;
    for (const StepId step : layout_.steps(innermost_)) {
      const StatementId id = layout_.step(step).statement;
      const Statement &it = nest_.statements[id];
      const DimSet dims = nest_.loops_in(it.access.offset);
      if ((it.kind == Statement::Kind::Store &&
           (!it.access.affine() || (dims & only(roles.sum)))) ||
          (it.accesses_variable() && dim_of(it.carrier) != roles.sum))
        return false;
      has_shared_load |= (dims & only(roles.sum)) && (dims & only(roles.lanes)) &&
                         is_shared_across(nest_, id, roles.rows);
    }
    return has_shared_load;
  }

  bool is_rectangle(const Roles &roles) const {
    return !is_triangular(nest_, nest_.loops[origin_of(roles.inner)]);
  }

  // Whether the lanes lie across the rows of the results, though they could lie along them. The
  // operand without a panel is then often read down its columns, with a page for each element.
  bool crosses_the_results(const Roles &roles) const {
    const IdRange<StatementId> all = nest_.statement_ids();
    return is_rectangle(roles) &&
           suits({roles.outer, roles.inner, roles.sum, roles.rows, roles.lanes}) &&
           std::any_of(all.begin(), all.end(), [&](StatementId id) {
             const Statement &it = nest_.statements[id];
             return it.kind == Statement::Kind::Store && context_.stride(id, roles.lanes) != 0 &&
                    context_.stride(id, roles.rows) == it.access.size.to_long();
           });
  }

  template <typename Action>
  Sketch edited(const Sketch &sketch, DimId dim, const Action &action) const {
    return sketch ? sketch.then(nest_, {loop_around(nest_, sketch, anchor_, dim), action}) : sketch;
  }

  // The diagonal is as wide as the lanes, so a few sums at a time will do for it.
  Sketch with_diagonal(const Sketch &cut, const Roles &roles) const {
    const Grouping sums{Mode::Lanes, tuning::diagonal_sums, 1, Grouping::Remainder::Overlap};
    return cut.then(nest_,
                    {loop_around(nest_, cut, anchor_, roles.inner, true), edit::Group{sums}});
  }

  // The panel is as deep as the stack allows.
  Sketch laid_out(Sketch sketch, const Roles &roles, unsigned width) const {
    const auto width_of = [&](DimId dim) {
      return dim == roles.lanes ? width : tuning::panel_height;
    };
    if (const Sketch cut = edited(sketch, roles.outer, edit::CutTriangle{width_of(roles.outer)}))
      sketch = roles.lanes == roles.outer ? with_diagonal(cut, roles) : Sketch{};
    const auto at_depth = [&](unsigned depth) {
      return packed(nest_, sketch, anchor_,
                    {{roles.outer, width_of(roles.outer)},
                     {roles.inner, width_of(roles.inner)},
                     {roles.sum, depth}},
                    roles.rows);
    };
    for (unsigned depth = tuning::panel_depth; depth >= tuning::narrowest_strip * 2;
         depth -= tuning::narrowest_strip) {
      Sketch made = at_depth(depth);
      const std::optional<Storage> storage =
          made ? Storage::assign(nest_, *made.layout) : std::nullopt;
      if (!storage)
        break;
      if (storage->buffer_bytes(nest_, *made.layout) <= search_.buffer_bytes())
        return made;
    }
    return {};
  }

  Candidate tuned(const Sketch &source, const Roles &roles, const Grouping &vectors) {
    const Sketch sketch =
        edited(laid_out(source, roles, vectors.width()), roles.lanes, edit::Group{vectors});
    Candidate best = search_.price(sketch);
    if (!best)
      return best;
    best = jam_alone(search_, sketch, loop_around(nest_, sketch, anchor_, roles.rows));
    if (!best)
      return best;
    // The loops that pack, begin the sums and end them.
    const NodeId tile = best.layout().outermost_strip(
        roles.inner, loop_around(nest_, best.sketch, anchor_, roles.sum));
    for (const NodeId id : Span::of(best.layout(), tile).loops(best.layout(), false))
      if (best.layout().node(id).dim == roles.lanes && !best.layout().node(id).is_jammed()) {
        const Sketch plain = best.sketch;
        search_.offer(best, search_.price(plain.then(nest_, {id, edit::Group{vectors}})));
        search_.offer(best, turned(search_, plain, id, vectors.lanes));
      }
    return best;
  }

  Search &search_;
  const Context &context_;
  const Nest &nest_;
  const Candidate &start_;
  NodeId innermost_;
  const Layout &layout_;
  StatementId anchor_ = none; // Stays in the innermost loop.
};

} // namespace

Sketch packed(const Nest &nest, Sketch sketch, StatementId anchor, const std::vector<Tile> &tiles,
              DimId across) {
  const auto make = [&](DimId dim, const auto &action) {
    if (sketch)
      sketch = sketch.then(nest, {loop_around(nest, sketch, anchor, dim), action});
  };
  for (unsigned inside = 0; sketch && inside < tiles.size(); inside++) {
    const Tile &tile = tiles[tiles.size() - 1 - inside];
    const NodeId loop = loop_around(nest, sketch, anchor, tile.dim);
    if (loop == none || !(sketch.layout->site(loop).stripped & only(tile.dim)))
      make(tile.dim, edit::Strip{tile.width});
    if (inside)
      make(tile.dim, edit::Sink{inside});
  }
  make(tiles[0].dim, edit::Pack{across});
  return sketch;
}

Candidate with_panel(Search &search, const Candidate &start, NodeId loop) {
  const Layout &layout = start.layout();
  Candidate best;
  if (search.context().machine().is_small || layout.site(loop).stripped)
    return best;
  for (const NodeId innermost : layout.subtree(loop)) {
    const NodeId middle = layout.site(innermost).parent;
    if (!layout.is_innermost(innermost) || layout.node(middle).kind != Node::Kind::For ||
        layout.site(middle).parent != loop)
      continue;
    const DimId a = layout.node(loop).dim;
    const DimId b = layout.node(middle).dim;
    const DimId c = layout.node(innermost).dim;
    PanelSearch panels(search, start, innermost);
    for (const Roles &roles : {Roles{a, b, c, b, a}, Roles{a, b, c, a, b}, Roles{a, c, b, c, a},
                               Roles{a, c, b, a, c}, Roles{b, c, a, c, b}, Roles{b, c, a, b, c}})
      search.offer(best, panels.run(roles));
  }
  return best && is_verified(search.nest(), best.sketch) ? best : Candidate{};
}

} // namespace cleave
