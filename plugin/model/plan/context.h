// What the planner and the cost model read about one nest.
#pragma once

#include "model/dependence/dependence.h"
#include "model/machine.h"
#include "model/schedule/storage.h"

namespace cleave {

struct Context {
  Context(const Nest &nest, Dependences dependences, const Machine &machine);

  const Nest &nest;
  // Those through memory and carried variables. The others follow from each statement's inputs.
  Dependences dependences;
  Machine machine;
  std::vector<double> trips;   // By loop: the iterations expected of one run.
  std::vector<LoopSet> varies; // By statement: the loops that can change its value.
};

// Whether DEPENDENCE can hold between instances that agree on the counters of OPEN.
inline bool active(const Dependence &dependence, LoopSet open) {
  return !((dependence.less ^ dependence.greater) & open);
}

// The first dependence that, by its directions, STORAGE's schedule may break; null if none.
const Dependence *broken_dependence(const Context &context, const Storage &storage);

} // namespace cleave
