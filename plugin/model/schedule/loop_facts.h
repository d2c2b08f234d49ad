// What the solver can add about the loops of a verified schedule. GCC cannot see what the guard has
// checked, so the code generator acts on these facts or passes them on.
#pragma once

#include <map>
#include <set>

#include "model/schedule/layout.h"
#include "model/solver_limit.h"

namespace cleave {

struct LoopFacts {
  // Loads that give one value throughout a run of their innermost loop, and can precede it.
  std::set<StepId> hoisted;
  // Loads that read what the store beside each wrote one iteration earlier, which can stay in a
  // register.
  std::map<StepId, StepId> forwarded;
  // Stores to one place throughout a run of their innermost loop, of which only the last is needed.
  std::set<StepId> sunk;
  // Delegated loops whose iterations may run in lock step, statement by statement: GCC's `safelen`.
  std::set<NodeId> independent;
  // Loops in lanes that have at least one vector of iterations whenever they have any.
  std::set<NodeId> fill_a_vector;
};

LoopFacts find_loop_facts(const Nest &nest, const Layout &layout, SolverLimit &limit);

// The fewest iterations that a strip of STRIP is given, if its range has so many: a vector of them.
unsigned shortest_strip(const Layout &layout, NodeId strip);

} // namespace cleave
