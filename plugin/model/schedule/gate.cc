#include "model/schedule/gate.h"

namespace cleave {

StepId gated_step(const Nest &nest, const Layout &layout, const Storage &storage, NodeId loop) {
  const Node &node = layout.node(loop);
  const Layout::Site &site = layout.site(loop);
  if (!node.is_loop() || nest.loops[origin_of(node.dim)].gate == none)
    return none;
  // Within a strip a loop may have values to leave in a buffer, whatever the gate says.
  if (node.kind == Node::Kind::For && (site.stripped & only(node.dim)))
    return none;
  const LoopId origin = origin_of(node.dim);
  StepId gated = none;
  for (const StepId id : layout.steps(loop)) {
    const Statement &it = nest.statements[layout.step(id).statement];
    // A loop that was fused with this one is not behind its gate.
    if (!(nest.chain_set(it.loop) & only(origin)))
      return none;
    gated = it.predicate == nest.loops[origin].gate ? id : gated;
  }
  if (gated == none)
    return none;
  const Storage::Link &link =
      storage.input(gated, nest.statements[layout.step(gated).statement].operands.size());
  const bool is_known_ahead = link.producer == none ||
                              (link.producer < site.first_step && link.slot != none &&
                               !(storage.slots()[link.slot].dims & ~layout.site(site.parent).open));
  return is_known_ahead ? gated : none;
}

} // namespace cleave
