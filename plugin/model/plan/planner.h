// Chooses the schedule of a nest, or says why the original is best left as it is. It is a function
// of its arguments, and knows nothing of GCC.
//
//   1. Prices what GCC would make of the nest by itself (stock.h).
//   2. Searches from the source's schedule, and from a fused, skewed or split one (starts.h,
//   moves.h).
//   3. Keeps the best if it is enough faster to pay for its code.
//   4. Finds the sizes for which it wins, and another plan for larger ones if that pays (admit.h).
#pragma once

#include "model/plan/admit.h"
#include "model/result.h"

namespace cleave {

struct PlanOptions {
  unsigned long buffer_bytes = 0;
  unsigned long frame_bytes = 0;               // For buffers and spills together.
  const char *stack_limit = "max-stack-bytes"; // What sets those, for a refusal.
  bool force = false;                          // Change the order whenever that is legal,
  std::optional<unsigned> seed;                // at random if this is set.
  bool keep_order = false;                     // Never change it.
  unsigned outer_levels = 1;                   // The loops that stand for the source's outermost.
  bool must_fuse = false; // The outermost loops are otherwise better planned one by one.
  // The model is already simpler than the source, which stock GCC therefore leaves scalar.
  bool simplified = false;
  bool worthwhile = false;     // That alone is reason enough for a new version.
  bool has_lost_tests = false; // Its borders have been separated.
  bool keeps_tests = false;    // It has borders, which its inner loop alone would lose.
  unsigned overlap_checks = 0; // That the guard makes.
  double runs = 1;             // Of the nest, for each time that its function is called.
  bool is_repeated = false;    // A loop around it, which is left alone, runs it again and again.
  double share = 1;            // Its work, against that of the heaviest nest of its function.
  double dilution = 1;         // It runs in one of so many calls, as one of several variants does.
  std::string *log = nullptr;  // Gets each candidate and its fate, unless it is null.
};

struct Plan {
  Sketch sketch;
  std::vector<unsigned> fewest_trips;              // By loop, for the guard.
  std::optional<Volume> least_volume, most_volume; // Likewise.
  double speed_up = 0;                             // At the usual size; 0 if it was not estimated.
  unsigned long stack_bytes = 0;
  double pace = 0; // Cycles for an iteration of the source's outermost loop, at the usual size.
};

Result<Plan> make_plan(const Context &context, const PlanOptions &options);

// The least Plan::pace that GCC or any plan reaches, whether or not it would pay for its code.
double best_pace(const Context &context, const PlanOptions &options);

} // namespace cleave
