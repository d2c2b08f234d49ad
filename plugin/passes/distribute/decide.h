// Decides what to do with one loop nest, without touching the IR.
//
//   GIMPLE --lift--> model --plan--> schedule --verify--> Decision
#pragma once

#include "analysis/lift/lift.h"
#include "model/dependence/dependence.h"
#include "model/schedule/liberties.h"
#include "passes/distribute/stack.h"

namespace cleave {

// All that it takes to generate a new version. Parts of it point into others, so it never moves.
struct Decision {
  Decision(class loop *root, SolverLimit::Steps solver_steps) : lifted(root, solver_steps) {}

  Lifted lifted;
  std::optional<Dependences> dependences; // Absent if the nest was refused before they were found.
  std::vector<GuardTerm> guard;
  Node schedule;
  Storage storage;
  Liberties liberties;
  bool force_vectorize = false;
  std::string summary; // For the remark.
};

// Fills in DECISION, which knows its outermost loop, or as much of it as led to the refusal.
MaybeRefusal decide(Decision &decision, const LiftOptions &options, const StackRoom &stack);

} // namespace cleave
