// The legality check. It shares the model and the solver with the planner, but not its dependences,
// so a mistake in planning costs a missed optimization and not a wrong program.
#pragma once

#include "model/schedule/storage.h"
#include "model/solver_limit.h"

namespace cleave {

// In the order in which they are checked. Each may assume those before it.
enum class Rule {
  WellFormed,    // Each node can be generated where it stands.
  Unimodular,    // Each step has one point of its dimensions for each instance, or is a pinned load
                 // that they all share.
  WithinDomain,  // No step runs an instance that the source does not.
  LooseRowsTrim, // A loose row cuts off no instance.
  EachInstanceOnce, // Of each statement with an effect.
  InputsArrive,     // Each input comes from the same iteration, by a slot that still holds it.
  VariablesStay,    // The accesses to one run of a carried variable share a place, and only they.
  DelaysHold,       // A delayed variable's strip is written whole before any of it is read.
  OrderKept,        // Of any two accesses to one location, one of them a write.
};

const char *rule_name(Rule rule);

struct Violation {
  Rule rule;
  StatementId first = none, second = none; // Those concerned, if any.
};

// The first rule that the schedule cannot be shown to keep.
std::optional<Violation> verify(const Nest &nest, const Layout &layout, const Storage &storage,
                                SolverLimit &limit);

} // namespace cleave
