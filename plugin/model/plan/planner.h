// Chooses the schedule of a nest, or says why the original is best left as it is.
#pragma once

#include "model/plan/context.h"
#include "model/result.h"

namespace cleave {

struct PlanOptions {
  unsigned long stack_bytes = 0;
  const char *stack_limit = "max-stack-bytes"; // What sets it, for a refusal.
  SolverLimit *solver = nullptr;
  bool force = false;      // Change the order whenever that is legal.
  bool keep_order = false; // Never change it.
  // The model is already simpler than the source, which stock GCC therefore leaves scalar.
  bool simplified = false;
  bool worthwhile = false;     // That alone is reason enough for a new version.
  unsigned overlap_checks = 0; // That the guard makes.
};

struct Plan {
  Node schedule;
  // By loop: with fewer iterations than this the original is as fast.
  std::vector<unsigned> fewest_trips;
};

Result<Plan> make_plan(const Context &context, const PlanOptions &options);

} // namespace cleave
