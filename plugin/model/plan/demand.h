// What one pass through a block asks of the processor, whatever the sizes are.
#pragma once

#include "model/plan/context.h"
#include "model/schedule/storage.h"

namespace cleave {

// Instructions, by the ports that they need.
struct Ports {
  double arithmetic = 0, shuffles = 0, loads = 0, stores = 0;
  double busy = 0;      // Cycles in a unit that is not pipelined.
  double microcode = 0; // Cycles in which nothing else starts.

  double instructions() const { return arithmetic + shuffles + loads + stores; }
  void add(const Ports &other, double times);
  // The cycles that they take when none waits for another's result.
  double cycles(const Machine &machine) const;
};

// A group around the block, as it is in one version of the code.
struct ActiveGroup {
  DimId dim;
  Grouping grouping; // A Delegated one has the lanes that GCC would give it.
};

struct Demand {
  Ports always;
  Ports sometimes;   // Under branches, each weighted by how often GCC expects it.
  Ports once;        // Moved out of the block's loop.
  double stalls = 0; // Cycles that come on top, in every iteration.
  double size = 0;   // Instructions in the code.
  double spilled_bytes = 0;
  bool spills_recurrence = false;
};

// What the predicate of STEP may differ with. One that has waited in a buffer differs with each of
// its axes, for all that the generated code knows.
DimSet predicate_dims(const Context &context, const Layout &layout, const Storage &storage,
                      StepId step);

// PASSED are the gates that have been tested around the block.
Demand demand_of(const Context &context, const Layout &layout, const Storage &storage, NodeId block,
                 const std::vector<ActiveGroup> &groups, const std::vector<StatementId> &passed);

// The bytes of the narrowest and the widest of the values below LOOP that change with it.
std::pair<unsigned, unsigned> element_bytes(const Context &context, const Layout &layout,
                                            NodeId loop);

} // namespace cleave
