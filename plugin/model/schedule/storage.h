// The storage map: where each value waits between the step that makes it and the steps that use it.
//
//   for (i = 0; i < n; i++) {        for (b = 0; b < n; b += m) {
//     s = s * k + x[i];        =>      m = min(STRIP, n - b);
//     y[i] = s / w[i];                 for (i = 0; i < m; i++) t[i] = s = s * k + x[b + i];
//   }                                  for (i = 0; i < m; i++) y[b + i] = t[i] / w[b + i];
//                                    }
//
// A value is expanded over each loop that its maker and its user do not run together. Strips keep
// such buffers small. Over an unrolled loop the "buffer" is one register for each copy.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

struct Slot {
  std::vector<const Node *> tiles; // One element for each iteration of their strips.
  // Holds a carried variable's value for each iteration of one strip, and for the one after it:
  // Update writes the next iteration's element, and Read runs in a later loop. The Tile copies the
  // first element from the variable's own slot, `home`, and the last one back.
  unsigned home = none;
  unsigned type = none;
  unsigned bytes = 0; // Of one element.

  bool delays() const { return home != none; }
  bool in_memory() const;
};

struct Storage {
  struct Wiring {
    // For each of the statement's inputs, the leaf that makes it and the slot that holds it. Both
    // are none for an invariant.
    std::vector<unsigned> producers, inputs;
    std::vector<unsigned> outputs;
    unsigned variable = none; // The slot that stands for the statement's carried variable.
  };
  std::vector<Leaf> leaves;
  std::vector<Wiring> wiring; // By leaf.
  std::vector<Slot> slots;

  unsigned long stack_bytes() const;
};

// The map points into SCHEDULE. Empty if some value is used before it is made, or would need a
// buffer of unbounded size.
std::optional<Storage> assign_storage(const Nest &nest, const Node &schedule);

} // namespace cleave
