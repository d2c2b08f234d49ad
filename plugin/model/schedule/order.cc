#include "model/schedule/order.h"

#include "model/domain.h"

namespace cleave {
namespace {

// Whether no pair in PAIRS is run B first. LESS is the loop known to have A's counter the smaller,
// and EQUAL those known to have both the same.
bool never_reversed(const Nest &nest, const Leaf &a, const Leaf &b, bool a_leads, System pairs,
                    LoopSet equal, LoopId less, SolverLimit &limit) {
  const std::size_t shared = shared_depth(a, b);
  for (std::size_t i = 0; i < shared; i++) {
    const Node &node = *a.path[i];
    if (node.loop == none || (equal & only(node.loop)))
      continue;
    if (node.loop == less && node.kind == Node::Kind::Loop)
      return true;
    const Affine distance = distance_in(nest, node.loop);
    if (node.loop != less) {
      System reversed = pairs;
      reversed.require_nonnegative(-distance - Affine(1));
      if (!proved_empty(reversed, limit))
        return false;
    }
    if (node.kind == Node::Kind::Loop)
      pairs.require_zero(distance);
    else
      pairs.require_nonnegative(Affine(static_cast<long>(node.width) - 1) - distance);
  }
  return a_leads || proved_empty(pairs, limit);
}

} // namespace

Affine distance_in(const Nest &nest, LoopId loop) {
  const Variable counter = nest.loops[loop].counter;
  return Affine::variable(twin(nest, counter)) - Affine::variable(counter);
}

System meetings(const Nest &nest, const Leaf &a, const Leaf &b) {
  const Statement &first = nest.statements[a.statement()];
  const Statement &second = nest.statements[b.statement()];
  System system = pair_domain(nest, a.statement(), a.range(), b.statement(), b.range());
  if (first.accesses_variable()) {
    for (const LoopId loop : nest.chain(nest.loops[first.carrier].parent))
      system.require_zero(distance_in(nest, loop));
  } else if (first.access.object == second.access.object) {
    const std::size_t count = first.access.subscripts.size();
    for (std::size_t i = 0; i < count; i++) {
      const Affine gap = twin(nest, second.access.subscripts[i]) - first.access.subscripts[i];
      if (i + 1 < count || (first.access.extent == 1 && second.access.extent == 1)) {
        system.require_zero(gap);
      } else {
        system.require_nonnegative(Affine(first.access.extent - 1) - gap);
        system.require_nonnegative(Affine(second.access.extent - 1) + gap);
      }
    }
  }
  add_facts(nest, system, false);
  return system;
}

bool keeps_order(const Nest &nest, const Leaf &a, const Leaf &b, bool a_leads,
                 const System &meetings, SolverLimit &limit) {
  // The source runs A first if its counter is the smaller in the first loop where they differ, or
  // if they differ in none and A comes first in the text.
  System same_so_far = meetings;
  LoopSet equal = 0;
  for (const LoopId loop : nest.common_loops(a.statement(), b.statement())) {
    System carried = same_so_far;
    carried.require_nonnegative(distance_in(nest, loop) - Affine(1));
    if (!never_reversed(nest, a, b, a_leads, carried, equal, loop, limit))
      return false;
    same_so_far.require_zero(distance_in(nest, loop));
    equal |= only(loop);
  }
  return a.statement() >= b.statement() ||
         never_reversed(nest, a, b, a_leads, same_so_far, equal, none, limit);
}

} // namespace cleave
