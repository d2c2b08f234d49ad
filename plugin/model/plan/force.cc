#include "model/plan/force.h"

#include <algorithm>
#include <iterator>

#include "model/plan/grouping.h"
#include "model/plan/moves.h"
#include "model/plan/panels.h"
#include "model/plan/tuning.h"
#include "model/schedule/pack.h"
#include "model/schedule/verify.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

class RandomEdits {
public:
  RandomEdits(const Nest &nest, const Layout &layout, unsigned lane_bytes, std::mt19937 &random)
      : nest_(nest), layout_(layout), lane_bytes_(lane_bytes), random_(random) {}

  Edit make() {
    const std::vector<NodeId> loops = Span::of(layout_, root_node).loops(layout_, false);
    const NodeId place = loops[below(loops.size())];
    switch (below(20)) {
    case 0:
    case 1:
    case 2:
      return {place, distribution(place)};
    case 3:
    case 4:
      return {place, edit::Fuse{below(2) ? 0 : between(-1, 2)}};
    case 5:
    case 6:
    case 7:
      return {place, edit::Sink{below(3) / 2}};
    case 8:
    case 11:
      return {place,
              edit::Skew{open_dim(layout_.site(place).parent), below(4) ? between(1, 2) : -1}};
    case 9:
      return {place, edit::Strip{below(2) ? 1 + below(9) : 16 * (1 + below(4))}};
    case 10:
      return {place, edit::Split{condition(place)}};
    case 12:
      return {place, edit::Choose{{input_bound()}, 1 + below(20)}};
    case 13:
    case 14:
      return {place, edit::CutTriangle{2 + below(4)}};
    default:
      return {place, edit::Group{grouping(place)}};
    }
  }

  // Lanes of vectors, for a For of any depth.
  Grouping vector_lanes() {
    const unsigned lanes = std::max(lane_bytes_, 16U) >> (below(5) ? 2 + below(2) : below(2));
    return in_lanes(lanes);
  }

private:
  Grouping in_lanes(unsigned lanes) {
    if (!below(4))
      return {Mode::Lanes, (lanes == 1 ? 2U : 1U) + below(2), lanes, Grouping::Remainder::Repeat};
    if (below(2))
      return {Mode::Lanes, 2 + below(4) / 3, lanes, Grouping::Remainder::Overlap};
    return {Mode::Lanes, (lanes == 1 ? 2U : 1U) + below(4) / 3, lanes};
  }

  unsigned below(std::size_t end) { return random_() % end; }
  long between(long low, long high) { return low + below(high - low + 1); }

  DimId open_dim(NodeId place) {
    std::vector<DimId> dims;
    for (const NodeId id : layout_.path(place))
      if (layout_.node(id).kind == Node::Kind::For)
        dims.push_back(layout_.node(id).dim);
    return dims.empty() ? dim_of(first_loop) : dims[below(dims.size())];
  }

  Affine input_bound() const { return nest_.loops[first_loop].upper; }

  // Mostly a point a few iterations from one end of a loop.
  Affine condition(NodeId place) {
    const std::vector<Affine> &rows = layout_.node(place).rows;
    const Affine own = Affine::variable(variable_of(nest_, layout_.node(place).dim));
    const Affine other = Affine::variable(variable_of(nest_, open_dim(place)));
    if (below(4) == 0)
      return other * between(1, 2) - own * (below(2) * between(1, 2)) + Affine(between(-3, 3));
    const Affine &row = rows[below(rows.size())];
    const Affine cut = row - Affine(between(1, 9));
    return (row.coefficient(own.terms()[0].variable) > 0) == (below(8) > 0) ? -cut : cut;
  }

  // Cuts the items at random, and sometimes swaps two. A step that only computes may be repeated.
  edit::Distribute distribution(NodeId place) {
    const std::vector<Schedule> items = items_of(layout_.node(place));
    edit::Distribute made{{{}}};
    for (unsigned item = 0; item < items.size(); item++) {
      if (item > 0 && below(items.size()) < 2) {
        std::vector<unsigned> repeated;
        if (below(3) == 0)
          std::copy_if(made.parts.back().begin(), made.parts.back().end(),
                       std::back_inserter(repeated),
                       [&](unsigned it) { return is_pure(*items[it]); });
        made.parts.push_back(std::move(repeated));
      }
      made.parts.back().push_back(item);
    }
    if (below(4) == 0)
      std::swap(made.parts[below(made.parts.size())], made.parts[below(made.parts.size())]);
    if (std::vector<unsigned> &part = made.parts[below(made.parts.size())];
        below(6) == 0 && !part.empty())
      std::swap(part[below(part.size())], part[below(part.size())]);
    return made;
  }

  bool is_pure(const Node &item) const {
    return item.kind == Node::Kind::Block &&
           !nest_.statements[item.steps[0].statement].has_effect();
  }

  Grouping grouping(NodeId place) {
    const unsigned kind = below(8);
    if (kind == 0 && layout_.is_innermost(place))
      return {Mode::Delegated};
    if (kind <= 2)
      return {Mode::Unrolled, 2 + below(3)};
    return kind <= 4 ? in_lanes(1) : vector_lanes();
  }

  const Nest &nest_;
  const Layout &layout_;
  unsigned lane_bytes_;
  std::mt19937 &random_;
};

// A rough count of the steps in the generated code.
unsigned long expansion(const Nest &nest, const Layout &layout) {
  unsigned long total = 0;
  for (const StepId id : layout.steps()) {
    const Statement &it = nest.statements[layout.step(id).statement];
    const bool is_whole = it.work.in_lanes && it.predicate == none && !it.accesses_memory();
    unsigned long copies = 1;
    for (const NodeId above : layout.path(layout.block_of(id)))
      if (const Grouping &group = layout.node(above).grouping; group.is_jammed())
        copies *= group.copies * (is_whole ? 1 : (group.lanes + 1) / 2) + 1;
    total += copies;
  }
  return total;
}

bool is_acceptable(const Nest &nest, const Sketch &sketch, unsigned long buffer_bytes) {
  constexpr unsigned long most_steps = 900;
  if (!sketch || expansion(nest, *sketch.layout) > most_steps + 2 * nest.statements.size())
    return false;
  const std::optional<Storage> storage = Storage::assign(nest, *sketch.layout);
  SolverLimit limit({tuning::most_solver_steps / 10, tuning::most_solver_steps});
  return storage && storage->buffer_bytes(nest, *sketch.layout) <= buffer_bytes &&
         !verify(nest, *sketch.layout, *storage, limit) && !limit.reached();
}

} // namespace

Candidate first_legal_change(Search &search, const Candidate &start) {
  const Layout &layout = start.layout();
  const NodeId loop = Span::of(layout, root_node).loops(layout).back();
  const Span span = Span::of(layout, loop);
  const auto finished = [&](const Sketch &sketch) {
    Candidate plain = search.price(sketch);
    Candidate vector =
        plain ? search.price(delegated(search.context(), plain.sketch, span)) : plain;
    return vector ? vector : plain;
  };
  if (layout.is_innermost(loop)) {
    const Partitions partitions(search.context(), layout, loop);
    for (const Partitions::Stages &stages :
         {partitions.alternating(), partitions.one_for_each_effect()})
      if (const std::optional<edit::Distribute> parts = partitions.edit_for(stages))
        if (Candidate made = finished(distributed(search.nest(), start.sketch, loop, *parts)))
          return made;
    return {};
  }
  if (const Candidate made = sunk(search, start.sketch, loop, 0))
    return finished(made.sketch);
  const edit::Distribute parts = outer_parts(search.context(), layout, loop);
  if (parts.parts.size() > 1)
    if (Candidate made = finished(distributed(search.nest(), start.sketch, loop, parts)))
      return made;
  if (Candidate made =
          finished(start.sketch.then(search.nest(), {loop, edit::Group{{Mode::Unrolled, 2}}})))
    return made;
  return sunk(search, start.sketch, loop, 1);
}

Edit random_edit(const Nest &nest, const Layout &layout, unsigned lane_bytes,
                 std::mt19937 &random) {
  return RandomEdits(nest, layout, lane_bytes, random).make();
}

Sketch random_packing(const Nest &nest, const Sketch &sketch, std::mt19937 &random) {
  const Layout &layout = *sketch.layout;
  std::vector<Sketch> all;
  for (const StepId step : layout.steps()) {
    const StatementId load = layout.step(step).statement;
    const NodeId innermost = layout.site(layout.block_of(step)).parent;
    if (nest.statements[load].kind != Statement::Kind::Load || !layout.is_innermost(innermost))
      continue;
    std::vector<Tile> tiles;
    for (NodeId at = innermost; tiles.size() < 3 && layout.node(at).kind == Node::Kind::For;
         at = layout.site(at).parent) {
      tiles.insert(tiles.begin(),
                   {layout.node(at).dim, 2U << (random() % 3) | (random() % 2 ? 1U : 0U)});
      for (const Tile &across : tiles)
        if (tiles.size() > 1 && is_shared_across(nest, load, across.dim))
          if (Sketch made = packed(nest, sketch, load, tiles, across.dim))
            all.push_back(std::move(made));
    }
  }
  return all.empty() ? Sketch{} : all[random() % all.size()];
}

Sketch random_legal_changes(const Nest &nest, const Machine &machine, Sketch source,
                            unsigned long buffer_bytes, unsigned seed) {
  constexpr unsigned attempts = 16;
  // Nests of one program get different edits, and a nest the same ones wherever it stands.
  for (const Statement &it : nest.statements)
    seed = seed * 31 + static_cast<unsigned>(it.kind) + it.operands.size() * it.work.bytes;
  std::mt19937 random(seed);
  const auto attempt = [&](Edit edit) {
    Sketch sketch = source.then(nest, edit);
    // Values that must wait need strips.
    if (sketch && !Storage::assign(nest, *sketch.layout)) {
      const unsigned width = random() % 2 ? 2 + random() % 8 : 32;
      sketch = source.then(nest, {edit.place, edit::Strip{width}});
      sketch = sketch.then(nest, {++edit.place, edit.action});
    }
    if (is_acceptable(nest, sketch, buffer_bytes))
      source = std::move(sketch);
  };
  const auto loops = [&] {
    return Span::of(*source.layout, root_node).loops(*source.layout, false);
  };

  // Few places allow a fusion, a panel, a cut, a skew or an interchange, and most of the code
  // generator is for vectors, so these get turns of their own.
  if (random() % 4)
    for (const NodeId place : loops())
      if (source.changes.empty())
        attempt({place, edit::Fuse{static_cast<long>(random() % 4 / 3)}});
  if (random() % 4)
    for (const NodeId place : loops())
      if (source.changes.empty())
        attempt({place, edit::CutTriangle{random() % 2 ? 2 + static_cast<unsigned>(random() % 8)
                                                       : tuning::triangle_strip}});
  if (source.changes.empty() && random() % 3 == 0)
    if (Sketch sketch = random_packing(nest, source, random);
        is_acceptable(nest, sketch, buffer_bytes))
      source = std::move(sketch);
  if (source.changes.empty() && random() % 3 == 0)
    for (const NodeId place : loops())
      if (const Node &outer = source.layout->node(source.layout->site(place).parent);
          source.changes.empty() && outer.kind == Node::Kind::For)
        attempt({place, edit::Skew{outer.dim, 1 + static_cast<long>(random() % 2)}});
  if (random() % 4 == 0)
    attempt({loops().back(), edit::Sink{}});
  const std::size_t wanted = source.changes.size() + random() % 5;
  for (unsigned i = 0; i < attempts && source.changes.size() < wanted; i++)
    attempt(random_edit(nest, *source.layout, machine.lane_bytes, random));
  if (random() % 8 || source.changes.empty())
    for (const NodeId place : loops())
      attempt({place,
               edit::Group{
                   RandomEdits(nest, *source.layout, machine.lane_bytes, random).vector_lanes()}});
  // Blocks are turned where lanes have an unrolled loop inside.
  if (random() % 4)
    for (const NodeId place : loops())
      if (source.layout->is_innermost(place) && !source.layout->node(place).is_jammed())
        attempt({place, edit::Group{{Mode::Unrolled, 4}}});
  return source;
}

} // namespace cleave
