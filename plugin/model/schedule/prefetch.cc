#include "model/schedule/prefetch.h"

#include <algorithm>

namespace cleave {
namespace {

// Each row of more than a page is a stream that the hardware follows.
constexpr long page_bytes = 4096;

// Whether the rows that ACCESS takes in INNER follow each other without a gap, and no loop comes
// back to them. Otherwise a prefetch would bring in bytes that are not wanted, or are there.
bool streams_once(const Nest &nest, const Access &access, const Loop &inner) {
  const Polynomial pitch = access.offset.coefficient(nest.loops[inner.parent].counter);
  return access.affine() && access.offset.coefficient(inner.counter) == Polynomial(access.size) &&
         pitch == nest.expand(inner.trips()) * Polynomial(access.size) && !nest.loops_in(pitch) &&
         !(nest.chain_set(inner.parent) & ~nest.loops_in(access.offset));
}

// The group around LOOP, if that is the source's own outer loop and LOOP runs through whole rows.
const Node *jammed_rows(const Nest &nest, const Layout &layout, NodeId loop) {
  const DimId dim = layout.node(loop).dim;
  const LoopId parent = nest.loops[origin_of(dim)].parent;
  const NodeId around = layout.loop_around(layout.site(loop).parent);
  if (parent == none || around == none || (layout.site(loop).stripped & only(dim)))
    return nullptr;
  const Node &node = layout.node(around);
  return node.dim == dim_of(parent) && node.is_jammed() ? &node : nullptr;
}

// That the rows of INNER are short, and together too many for the cache, with elements of SIZE.
std::vector<Polynomial> conditions_for(const Nest &nest, const Loop &inner, const Integer &size,
                                       const Machine &machine) {
  const Polynomial row = nest.expand(inner.trips()) * Polynomial(size);
  Polynomial whole = row;
  for (const LoopId id : nest.chain(inner.parent))
    if (const Polynomial trips = nest.expand(nest.loops[id].trips()); !nest.loops_in(trips))
      whole = whole * trips;
  return {Polynomial(page_bytes) - row,
          whole - Polynomial(static_cast<long>(machine.level2_bytes))};
}

} // namespace

Prefetches prefetches_in(const Nest &nest, const Layout &layout, NodeId loop,
                         const Machine &machine) {
  // GCC would not vectorize a loop with a prefetch.
  const Node &node = layout.node(loop);
  if (!machine.prefetches || !layout.is_innermost(loop) ||
      node.grouping.mode == Grouping::Mode::Delegated)
    return {};
  const Node *around = jammed_rows(nest, layout, loop);
  if (!around)
    return {};
  const Loop &inner = nest.loops[origin_of(node.dim)];
  const long rows = around->grouping.width();
  const Polynomial done = Polynomial::variable(inner.counter) - nest.expand(inner.lower);

  Prefetches found{{}, around->dim, {}};
  Integer widest;
  for (const StepId id : layout.steps(loop)) {
    const Statement &it = nest.statements[layout.step(id).statement];
    const Access &access = it.access;
    if (it.writes() || it.predicate != none || !layout.step(id).binding.empty() ||
        !streams_once(nest, access, inner) ||
        std::any_of(found.lines.begin(), found.lines.end(),
                    [&](const Prefetches::Line &line) { return line.object == access.object; }))
      continue;
    widest = std::max(widest, access.size);
    // The group takes ROWS elements for each iteration, and so does this.
    const Polynomial next = access.offset + (nest.expand(inner.trips()) * Polynomial(rows) +
                                             done * Polynomial(rows - 1)) *
                                                Polynomial(access.size);
    const long bytes = rows * node.grouping.width() * access.size.to_long();
    for (long ahead = 0; ahead < bytes; ahead += machine.line_bytes)
      found.lines.push_back({access.object, next + Polynomial(ahead)});
  }
  found.conditions = conditions_for(nest, inner, widest, machine);
  const bool never_pays =
      std::any_of(found.conditions.begin(), found.conditions.end(),
                  [](const Polynomial &it) { return it.is_constant() && it.constant() < 0; });
  return never_pays ? Prefetches{} : found;
}

} // namespace cleave
