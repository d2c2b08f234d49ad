// Decides which new versions one nest gets. Each try lifts the nest afresh.
//
//   1. For a loop with rings, a version of the prefix before a wrap. It is then the only one.
//   2. A version for strides of 1, if it has strides that are likely to be. The others follow it.
//   3. The general version: with its borders separated, or as it is, or else of a prefix, with its
//      scratch arrays expanded if it has any.
//   4. Failing that, if a check depends on data, a copy that keeps only such checks.
#pragma once

#include "passes/distribute/decide.h"
#include "passes/distribute/weight.h"

namespace cleave {

struct Versions {
  std::unique_ptr<Decision> unit_stride; // Null if there is none.
  std::unique_ptr<Decision> general;     // As far as it got, if it is refused.
  MaybeRefusal refusal;                  // Of the general one.
};

// Each try gets STEPS of the solver.
Versions decide_versions(class loop *root, const Weights &weights, SolverLimit::Steps steps,
                         LiftOptions options, const StackRoom &stack);

// A version of a nest that was REFUSED for an inner loop that cannot be counted, with such loops as
// opaque statements. Null if there is none.
std::unique_ptr<Decision> decide_around(const Decision &refused, const Weights &weights,
                                        SolverLimit::Steps steps, LiftOptions options,
                                        const StackRoom &stack);

// One version for ROOT and its SEQUELS, in which some of them are fused. Null if there is none.
std::unique_ptr<Decision> decide_fusion(class loop *root, std::vector<Sequel> sequels,
                                        const Weights &weights, SolverLimit::Steps steps,
                                        LiftOptions options, const StackRoom &stack);

} // namespace cleave
