// The sizes for which a plan wins. The guard admits those and no others.
#pragma once

#include "model/plan/search.h"

namespace cleave {

// The product of the trip counts of some loops, against a limit.
struct Volume {
  std::vector<Affine> factors;
  unsigned long limit = 0;
};

// What the guard's own loops take: a rehearsal of the outermost loop, scans, and surveys of rows.
double guard_loop_cycles(const Context &context, const Sizes &sizes);

class Admission {
public:
  // GUARD_CYCLES are added to those of PLAN.
  Admission(const Context &context, const Candidate &plan, const Candidate &stock,
            double guard_cycles, double stock_factor)
      : context_(context), plan_(plan), stock_(stock), guard_cycles_(guard_cycles),
        stock_factor_(stock_factor) {}

  double speed_up(Sizes sizes) const;

  // By loop: with fewer iterations than this the original is about as fast. USUAL are the sizes of
  // the other loops meanwhile.
  std::vector<unsigned> fewest_trips(const Sizes &usual) const;

private:
  void set_trips(Sizes &sizes, LoopId loop, unsigned trips) const;
  unsigned fewest_alone(LoopId loop, Sizes sizes) const;
  void raise_together(std::vector<unsigned> &fewest, const std::vector<LoopId> &loops,
                      const Sizes &usual) const;

  const Context &context_;
  const Candidate &plan_, &stock_;
  double guard_cycles_;
  double stock_factor_; // By which the original is slower than its estimate.
};

// The number of elements in the largest array from which FIRST takes more than MARGIN times the
// cycles of SECOND; empty if the trip counts do not give that number.
std::optional<Volume> crossover(const Context &context, const Estimate &first,
                                const Estimate &second, double margin);

// The points that one iteration of the outermost loop sweeps, held against LIMIT. No inner loop may
// be a triangle.
Volume sweep_volume(const Nest &nest, unsigned long limit);

} // namespace cleave
