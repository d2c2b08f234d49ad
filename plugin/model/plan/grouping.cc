#include "model/plan/grouping.h"

#include <algorithm>
#include <cstdlib>

#include "model/plan/tuning.h"
#include "model/plan/vectorizer.h"
#include "model/schedule/turning.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;
using Remainder = Grouping::Remainder;

Candidate price_grouped(Search &search, const Sketch &sketch, NodeId loop,
                        const Grouping &grouping) {
  return search.price(sketch.then(search.nest(), {loop, edit::Group{grouping}}));
}

// Offers SHAPE with each of COPIES in turn, while that helps. Returns the best of them.
Candidate widen(Search &search, const Sketch &sketch, NodeId loop, Grouping shape,
                std::initializer_list<unsigned> copies) {
  Candidate best;
  unsigned misses = 0;
  for (const unsigned count : copies) {
    shape.copies = count;
    Candidate rival = price_grouped(search, sketch, loop, shape);
    if (!rival || (misses += !search.offer(best, std::move(rival))) > 1)
      break;
  }
  return best;
}

bool has_vectors_around_or_inside(const Layout &layout, NodeId loop) {
  for (const NodeId id : layout.nodes())
    if (const Grouping &grouping = layout.node(id).grouping;
        (grouping.lanes > 1 || grouping.mode == Mode::Delegated) &&
        (layout.contains(id, loop) || layout.contains(loop, id)))
      return true;
  return false;
}

// The numbers of lanes worth trying: a vector of the narrowest elements, and one of the widest.
std::vector<unsigned> lane_counts(const Context &context, const Layout &layout, NodeId loop) {
  const unsigned bytes = context.machine().lane_bytes;
  if (!bytes || has_vectors_around_or_inside(layout, loop))
    return {};
  // A small core takes as long to move a lane in or out of a vector as to compute it.
  for (const StepId step : layout.steps(loop))
    if (const StatementId id = layout.step(step).statement;
        context.machine().is_small && !context.nest().statements[id].work.in_lanes &&
        (context.varies(id) & only(layout.node(loop).dim)))
      return {};
  const auto [narrowest, widest] = element_bytes(context, layout, loop);
  std::vector<unsigned> counts;
  for (const unsigned element : {narrowest, widest})
    if (const unsigned lanes = bytes / element;
        lanes > 1 && bytes % element == 0 && (counts.empty() || counts.back() != lanes))
      counts.push_back(lanes);
  // Shifts cannot widen a part of a vector.
  if (context.machine().interleaves_lanes && counts.size() > 1)
    counts.pop_back();
  return counts;
}

std::optional<double> trips_if_constant(const Search &search, const Layout &layout, NodeId loop) {
  return constant_trips(search.context().view().loops[origin_of(layout.node(loop).dim)]);
}

Candidate vectorize_innermost(Search &search, Candidate best, NodeId loop) {
  const Sketch sketch = best.sketch;
  const Layout &layout = *sketch.layout;
  for (const unsigned lanes : lane_counts(search.context(), layout, loop)) {
    Candidate single =
        price_grouped(search, sketch, loop, {Mode::Lanes, 1, lanes, Remainder::Scalar});
    if (!single)
      break;
    search.offer(best, std::move(single));
    search.offer(best,
                 widen(search, sketch, loop, {Mode::Lanes, 0, lanes, Remainder::Repeat}, {1, 2}));
    search.offer(best,
                 widen(search, sketch, loop, {Mode::Lanes, 0, lanes, Remainder::Overlap}, {2, 3}));
  }
  if (search.context().machine().vector_bytes && !has_vectors_around_or_inside(layout, loop) &&
      !vectorizer_obstacle(search.context(), layout, loop))
    search.offer(best, price_grouped(search, sketch, loop, {Mode::Delegated}));
  return best;
}

// SKETCH with the likely best vector form for each loop of SPAN, found without pricing any.
Sketch vectorized_by_rule(const Context &context, Sketch sketch, const Span &span) {
  for (const NodeId loop : span.loops(*sketch.layout)) {
    const Layout &layout = *sketch.layout;
    const std::vector<unsigned> counts = lane_counts(context, layout, loop);
    const DimId dim = layout.node(loop).dim;
    bool is_regular = !counts.empty() && carried_by(context, layout, loop).empty();
    for (const StepId step : layout.steps(loop)) {
      const StatementId id = layout.step(step).statement;
      const Statement &it = context.nest().statements[id];
      const bool is_contiguous = std::abs(context.stride(id, dim).value_or(0)) == it.access.size;
      is_regular &= !(context.varies(id) & only(dim)) ||
                    (it.work.in_lanes && (!it.accesses_memory() || is_contiguous));
    }
    if (is_regular)
      sketch = sketch.then(context.nest(),
                           {loop, edit::Group{{Mode::Lanes, 1, counts[0], Remainder::Scalar}}});
    else
      sketch = delegated(context, sketch, Span::of(layout, loop));
  }
  return sketch;
}

// Climbs from the alternating stages, by merging stages and by moving components between them.
// Empty unless it comes near TO_BEAT.
std::optional<edit::Distribute> best_partition(Search &search, const Candidate &start,
                                               double to_beat, NodeId loop) {
  const Partitions partitions(search.context(), start.layout(), loop);
  const Span span = Span::of(start.layout(), loop);
  Partitions::Stages stages;
  double best = Candidate::impossible;
  const auto adopts = [&](const Partitions::Stages &rival, double margin) {
    const std::optional<edit::Distribute> parts = partitions.edit_for(rival);
    if (!parts)
      return false;
    const Sketch sketch = distributed(search.nest(), start.sketch, loop, *parts);
    const double score = search.price(vectorized_by_rule(search.context(), sketch, span)).score;
    if (score >= best + margin)
      return false;
    best = score;
    stages = rival;
    return true;
  };
  if (!adopts(partitions.alternating(), 0))
    return std::nullopt;
  for (bool has_improved = true; has_improved && !search.is_spent();) {
    const auto adopts_any = [&](const std::vector<Partitions::Stages> &rivals, double margin) {
      return std::any_of(rivals.begin(), rivals.end(),
                         [&](const auto &it) { return adopts(it, margin); });
    };
    // On a tie, fewer stages.
    constexpr double tie = tuning::least_gain / 10;
    has_improved =
        adopts_any(partitions.merges(stages), tie) || adopts_any(partitions.moves(stages), -tie);
  }
  return best < to_beat + tuning::near_miss ? partitions.edit_for(stages) : std::nullopt;
}

// The loops in lanes below LOOP, with no more than COPIES copies.
Sketch narrowed(const Nest &nest, Sketch sketch, NodeId loop, unsigned copies) {
  for (const NodeId id : Span::inside(*sketch.layout, loop).loops(*sketch.layout, false))
    if (Grouping grouping = sketch.layout->node(id).grouping;
        grouping.lanes > 1 && grouping.copies > copies) {
      grouping.copies = copies;
      sketch = sketch.then(nest, {id, edit::Group{grouping}});
    }
  return sketch;
}

// The side of the blocks that the innermost LOOP could turn, with LANES across ROWS and copies
// ALONG them; 0 if it loads nothing that way.
unsigned side_to_turn(const Context &context, const Layout &layout, NodeId loop, DimId rows,
                      DimId along, unsigned lanes) {
  unsigned side = 0;
  for (const StepId step : layout.steps(loop))
    if (const StatementId id = layout.step(step).statement;
        layout.is_innermost(loop) &&
        may_turn(context.nest(), layout, step, lanes, context.machine().lane_bytes)) {
      const Access &access = context.nest().statements[id].access;
      const long size = access.size.to_long();
      if (context.stride(id, along) == size &&
          std::abs(context.stride(id, rows).value_or(2 * size)) > size)
        side = std::max(side, turned_side(access));
    }
  return side;
}

} // namespace

Candidate turned(Search &search, Sketch sketch, NodeId loop, unsigned lanes) {
  const std::shared_ptr<const Layout> layout = sketch.layout;
  for (const NodeId inner : Span::inside(*layout, loop).loops(*layout, false))
    if (const unsigned side = side_to_turn(search.context(), *layout, inner, layout->node(loop).dim,
                                           layout->node(inner).dim, lanes))
      sketch = sketch.then(search.nest(), {inner, edit::Group{{Mode::Unrolled, side}}});
  if (sketch.layout == layout)
    return {};
  Candidate best = price_grouped(search, sketch, loop, {Mode::Lanes, 2, lanes, Remainder::Overlap});
  if (best)
    search.offer(best,
                 price_grouped(search, sketch, loop, {Mode::Lanes, 1, lanes, Remainder::Scalar}));
  return best;
}

Candidate jam_alone(Search &search, const Sketch &sketch, NodeId loop) {
  Candidate best =
      widen(search, sketch, loop, {Mode::Lanes, 0, 1, Remainder::Overlap}, {2, 3, 4, 6, 8});
  // Copies at fixed distances need few pointers and little code, which counts most in a small core.
  if (search.context().machine().is_small)
    search.offer(best,
                 widen(search, sketch, loop, {Mode::Lanes, 0, 1, Remainder::Repeat}, {2, 3, 4}));
  // Of a few passes, too many would be left over from a wide group.
  const bool is_short = search.nest().loops[origin_of(sketch.layout->node(loop).dim)].is_cascade;
  search.offer(best, is_short ? widen(search, sketch, loop, {Mode::Unrolled}, {2, 3})
                              : widen(search, sketch, loop, {Mode::Unrolled}, {2, 4, 8}));
  return best;
}

Sketch distributed(const Nest &nest, const Sketch &sketch, NodeId loop,
                   const edit::Distribute &parts) {
  const Layout &layout = *sketch.layout;
  const Node &parent = layout.node(layout.site(loop).parent);
  const bool has_own_strip = layout.site(loop).stripped & only(layout.node(loop).dim);
  if (parts.parts.size() == 1 || (has_own_strip && parent.kind != Node::Kind::Sequence))
    return sketch.then(nest, {loop, parts});
  return sketch.then(nest, {loop, edit::Strip{tuning::distributed_strip}})
      .then(nest, {NodeId(loop + 1), parts});
}

Sketch delegated(const Context &context, Sketch sketch, const Span &span) {
  if (!context.machine().vector_bytes)
    return sketch;
  for (const NodeId loop : span.loops(*sketch.layout, false))
    if (sketch.layout->is_innermost(loop) && !has_vectors_around_or_inside(*sketch.layout, loop) &&
        !vectorizer_obstacle(context, *sketch.layout, loop))
      sketch = sketch.then(context.nest(), {loop, edit::Group{{Mode::Delegated}}});
  return sketch;
}

Candidate improve_innermost(Search &search, const Candidate &start, NodeId loop) {
  Candidate best = vectorize_innermost(search, start, loop);
  if (start.layout().node(loop).children.size() != 1 || !search.context().machine().vector_bytes)
    return best;
  const std::optional<edit::Distribute> parts = best_partition(search, start, best.score, loop);
  if (!parts)
    return best;
  Candidate split = search.price(distributed(search.nest(), start.sketch, loop, *parts));
  if (split)
    for (const NodeId piece : Span::of(start.layout(), loop).loops(split.layout()))
      split = vectorize_innermost(search, std::move(split), piece);
  search.offer(best, std::move(split));
  return best;
}

Candidate jam(Search &search, const Candidate &start, NodeId loop) {
  Candidate best = start;
  search.offer(best, jam_alone(search, start.sketch, loop));
  // A tile of registers: more rows, of fewer vectors.
  for (const unsigned copies : {3, 2})
    if (const Sketch sketch = narrowed(search.nest(), start.sketch, loop, copies);
        sketch.changes.size() != start.sketch.changes.size())
      search.offer(best, jam_alone(search, sketch, loop));
  // Unrolling the loops inside as well lets neighbouring copies share their loads.
  if (search.context().machine().is_small && best.layout().node(loop).is_jammed())
    for (const NodeId inner : Span::inside(best.layout(), loop).loops(best.layout()))
      if (best.layout().is_innermost(inner) && !best.layout().node(inner).is_jammed())
        search.offer(best, widen(search, best.sketch, inner, {Mode::Unrolled}, {2, 4}));
  return best;
}

Candidate group_outer(Search &search, const Candidate &plain, const Candidate &tuned, NodeId loop) {
  Candidate best = jam(search, tuned, loop);
  for (const unsigned lanes : lane_counts(search.context(), plain.layout(), loop)) {
    search.offer(best, widen(search, plain.sketch, loop,
                             {Mode::Lanes, 0, lanes, Remainder::Overlap}, {2, 3, 4, 6, 8}));
    if (search.context().machine().is_small)
      search.offer(best, price_grouped(search, plain.sketch, loop,
                                       {Mode::Lanes, 1, lanes, Remainder::Repeat}));
    if (trips_if_constant(search, plain.layout(), loop))
      search.offer(best, widen(search, plain.sketch, loop,
                               {Mode::Lanes, 0, lanes, Remainder::Scalar}, {1, 2, 4, 8}));
    search.offer(best, turned(search, plain.sketch, loop, lanes));
  }
  return best;
}

Candidate group_all(Search &search, Candidate start, const Span &span) {
  if (!start)
    return start;
  for (const NodeId loop : span.loops(start.layout()))
    if (start.layout().is_innermost(loop))
      start = improve_innermost(search, start, loop);
    else
      start = group_outer(search, start,
                          group_all(search, start, Span::inside(start.layout(), loop)), loop);
  return start;
}

} // namespace cleave
