#include "model/plan/context.h"

#include <algorithm>

namespace cleave {
namespace {

// Taken for a size that is known only at run time: large enough that the caches matter.
constexpr double unknown_size = 400;

double expected_trips(const Nest &nest, const Loop &loop, const std::vector<double> &outer) {
  const Affine span = loop.upper - loop.lower + Affine(1);
  double trips = span.constant().to_double();
  bool sized_at_run_time = false;
  bool triangular = false;
  for (const auto &[variable, coefficient] : span.terms()) {
    const Symbol &symbol = nest.symbols[variable];
    if (symbol.kind == Symbol::Kind::Counter)
      trips += coefficient.to_double() * outer[symbol.loop] / 2;
    (symbol.kind == Symbol::Kind::Counter ? triangular : sized_at_run_time) = true;
  }
  if (sized_at_run_time)
    trips = triangular ? unknown_size / 2 : unknown_size;
  if (loop.likely_trips > 0)
    trips = std::min(trips, loop.likely_trips);
  return std::max(trips, 1.0);
}

bool broken(const Dependence &dependence, const Leaf &a, const Leaf &b) {
  const std::size_t shared = shared_depth(a, b);
  for (std::size_t i = 0; i < shared; i++) {
    const Node &node = *a.path[i];
    if (node.loop == none)
      continue;
    if (dependence.greater & only(node.loop))
      return true;
    if (node.kind == Node::Kind::Loop && (dependence.less & only(node.loop)))
      return false;
  }
  return &a >= &b;
}

} // namespace

Context::Context(const Nest &nest, Dependences all, const Machine &machine)
    : nest(nest), dependences(std::move(all)), machine(machine) {
  const auto of_value = [](const Dependence &dependence) {
    return dependence.kind == Dependence::Kind::Scalar ||
           dependence.kind == Dependence::Kind::Control;
  };
  dependences.erase(std::remove_if(dependences.begin(), dependences.end(), of_value),
                    dependences.end());
  for (const Loop &loop : nest.loops)
    trips.push_back(expected_trips(nest, loop, trips));

  for (StatementId id = 0; id < nest.statements.size(); id++) {
    const Statement &statement = nest.statements[id];
    LoopSet loops = nest.loops_in(statement.index) | nest.loops_in(statement.access.offset);
    for (const StatementId input : statement.inputs())
      loops |= varies[input];
    if (statement.has_effect() || statement.accesses_variable())
      loops = ~LoopSet{0};
    for (const Dependence &dependence : dependences)
      if (dependence.sink == id && dependence.kind == Dependence::Kind::Flow)
        for (const LoopId loop : nest.common_loops(dependence.source, id))
          if (dependence.less & only(loop)) {
            loops |= only(loop);
            break;
          }
    varies.push_back(loops & nest.chain_set(statement.loop));
  }
}

const Dependence *broken_dependence(const Context &context, const Storage &storage) {
  std::vector<std::vector<unsigned>> leaves(context.nest.statements.size());
  for (unsigned leaf = 0; leaf < storage.leaves.size(); leaf++)
    leaves[storage.leaves[leaf].statement()].push_back(leaf);
  for (const Dependence &dependence : context.dependences)
    for (const unsigned a : leaves[dependence.source])
      for (const unsigned b : leaves[dependence.sink]) {
        const unsigned slot = storage.wiring[a].variable;
        const bool delayed =
            slot != none && slot == storage.wiring[b].variable && storage.slots[slot].delays();
        if (!delayed && broken(dependence, storage.leaves[a], storage.leaves[b]))
          return &dependence;
      }
  return nullptr;
}

} // namespace cleave
