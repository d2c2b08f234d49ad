// Decides what to do with one loop nest, without touching the IR.
//
//   GIMPLE --lift--> model --plan--> schedule --verify--> Decision
#pragma once

#include "analysis/lift/lift.h"
#include "model/plan/planner.h"
#include "model/schedule/loop_facts.h"
#include "model/simplify/borders.h"
#include "passes/distribute/stack.h"

namespace cleave {

// Which to try of the rewrites that may help or harm; see versions.h.
struct Variant {
  bool unit_strides = false;
  bool borders = false;
};

// All that it takes to generate a new version. Parts of it point into others, so it never moves.
struct Decision {
  Decision(class loop *root, SolverLimit::Steps solver_steps) : lifted(root, solver_steps) {}

  const Layout &layout() const { return *plan.sketch.layout; }
  bool keeps_checks() const { return lifted.removed_checks.size() < lifted.region.checks; }

  Lifted lifted;
  double share = 1, dilution = 1; // Of its function's work: see weight.h.
  bool is_repeated = false;
  bool assumes_unit_strides = false;
  BorderChanges borders;
  std::optional<Dependences> dependences; // Absent if the nest was refused before they were found.
  Plan plan;
  std::vector<GuardTerm> guard;
  Storage storage;
  LoopFacts facts;
};

// Fills in DECISION, which knows its outermost loop, or as much of it as led to the refusal.
MaybeRefusal decide(Decision &decision, const LiftOptions &options, const Variant &variant,
                    const StackRoom &stack);

} // namespace cleave
