#include "model/plan/moves.h"

#include <algorithm>
#include <utility>

#include "model/plan/grouping.h"
#include "model/plan/panels.h"
#include "model/plan/tuning.h"

namespace cleave {
namespace {

Candidate improve_loop(Search &search, const Candidate &start, NodeId loop, bool may_distribute);

Candidate improve_all(Search &search, Candidate start, const Span &span, bool may_distribute) {
  if (start)
    for (const NodeId loop : span.loops(start.layout()))
      start = improve_loop(search, start, loop, may_distribute);
  return start;
}

// SKETCH with ACTION at LOOP. If that leaves a value without a place, LOOP first gets strips of
// WIDTH.
template <typename Action>
Sketch with_strips_if_needed(const Nest &nest, const Sketch &sketch, NodeId loop,
                             const Action &action, unsigned width) {
  Sketch plain = sketch.then(nest, {loop, action});
  if (!plain || Storage::assign(nest, *plain.layout))
    return plain;
  return sketch.then(nest, {loop, edit::Strip{width}}).then(nest, {NodeId(loop + 1), action});
}

// Moves LOOP to above the innermost loops of TUNED, which keep their groups, and jams it there.
void try_tiles(Search &search, Candidate &best, const Candidate &tuned, NodeId loop) {
  const Span span = Span::of(tuned.layout(), loop);
  const DimId dim = tuned.layout().node(loop).dim;
  Candidate tiled = sunk(search, tuned.sketch, loop, 1);
  if (!tiled)
    return;
  for (const NodeId id : span.loops(tiled.layout(), false))
    if (tiled.layout().node(id).dim == dim && !tiled.layout().is_innermost(id))
      tiled = jam(search, tiled, id);
  search.offer(best, std::move(tiled));
}

// Lets each part of LOOP find its own order, if at least FEWEST of them hold loops.
void try_distribution(Search &search, Candidate &best, const Candidate &start, NodeId loop,
                      long fewest) {
  const Layout &layout = start.layout();
  const std::vector<Schedule> items = items_of(layout.node(loop));
  const edit::Distribute parts = outer_parts(search.context(), layout, loop);
  const auto holds_loop = [&](const std::vector<unsigned> &part) {
    return std::any_of(part.begin(), part.end(), [&](unsigned it) { return items[it]->is_loop(); });
  };
  if (parts.parts.size() < 2 ||
      std::count_if(parts.parts.begin(), parts.parts.end(), holds_loop) < fewest)
    return;
  const Sketch sketch =
      with_strips_if_needed(search.nest(), start.sketch, loop, parts, tuning::interchanged_strip);
  Candidate made = improve_all(search, search.price(sketch), Span::of(layout, loop), false);
  // Only a part that has been interchanged needs long strips.
  if (made && made.stack_bytes > tuning::modest_stack &&
      made.layout().node(loop).kind == Node::Kind::Strip)
    search.offer(made, search.price(made.sketch.then(search.nest(),
                                                     {loop, edit::Strip{tuning::short_strip}})));
  search.offer(best, std::move(made));
}

Candidate improve_loop(Search &search, const Candidate &start, NodeId loop, bool may_distribute) {
  const Layout &layout = start.layout();
  if (layout.is_innermost(loop)) {
    search.setbacks() = {};
    return improve_innermost(search, start, loop);
  }
  Candidate panel = layout.node(loop).height() == 3 ? with_panel(search, start, loop) : Candidate{};
  const Candidate tuned = improve_all(search, start, Span::inside(layout, loop), true);
  const Span span = Span::of(layout, loop);
  // The first obstacle that is met is the one that the remark names.
  search.setbacks() = {};
  const Candidate innermost = sunk(search, start.sketch, loop, 0);
  const Setbacks first = search.setbacks();

  Candidate best = group_outer(search, start, tuned, loop);
  search.offer(best, group_all(search, innermost, span));
  try_tiles(search, best, tuned, loop);
  if (layout.node(loop).height() > 2)
    search.offer(best, group_all(search, sunk(search, start.sketch, loop, 1), span));
  if (may_distribute)
    try_distribution(search, best, start, loop, innermost ? 2 : 1);
  search.offer(best, std::move(panel));
  search.setbacks().obstacle = first.obstacle;
  return best;
}

} // namespace

Candidate sunk(Search &search, const Sketch &sketch, NodeId loop, unsigned spared) {
  const bool is_short = search.nest().loops[origin_of(sketch.layout->node(loop).dim)].is_cascade;
  const unsigned width = spared     ? tuning::tile_height
                         : is_short ? tuning::narrowest_strip
                                    : tuning::interchanged_strip;
  return search.price(
      with_strips_if_needed(search.nest(), sketch, loop, edit::Sink{spared}, width));
}

edit::Distribute outer_parts(const Context &context, const Layout &layout, NodeId loop) {
  const std::vector<Schedule> items = items_of(layout.node(loop));
  edit::Distribute made;
  std::vector<unsigned> run;
  const auto close_run = [&] {
    std::sort(run.begin(), run.end());
    if (!run.empty())
      made.parts.push_back(std::exchange(run, {}));
  };
  for (const std::vector<unsigned> &members :
       find_components(context, layout, loop, false).members) {
    const bool has_loop = std::any_of(members.begin(), members.end(),
                                      [&](unsigned item) { return items[item]->is_loop(); });
    if (has_loop)
      close_run();
    run.insert(run.end(), members.begin(), members.end());
    if (has_loop)
      close_run();
  }
  close_run();
  return made;
}

Candidate improve(Search &search, Candidate start, NodeId within) {
  if (!start)
    return start;
  const Span all = Span::inside(start.layout(), within);
  return improve_all(search, std::move(start), all, true);
}

} // namespace cleave
