// The storage map: where each value waits between the block that makes it and those that use it.
//
//   for (i = 0; i < n; i++) {        for (b = 0; b < n; b += m) {
//     s = s * k + x[i];        =>      m = min(STRIP, n - b);
//     y[i] = s / w[i];                 for (i = 0; i < m; i++) t[i] = s = s * k + x[b + i];
//   }                                  for (i = 0; i < m; i++) y[b + i] = t[i] / w[b + i];
//                                    }
//
// A value is expanded over each dimension that its maker and its user do not count through
// together, and strips keep such buffers small. Any other value is a register for each copy of the
// groups around it.
#pragma once

#include "model/schedule/layout.h"

namespace cleave {

using SlotId = Id<struct SlotKind>;

struct Slot {
  StepId writer = none; // The step that makes the value, or the Init of a carried variable.
  DimSet dims = 0;      // The value differs with these.
  std::vector<NodeId>
      axes; // Strips. A buffer has an element for each point of them; the first is contiguous.
  // Holds a carried variable's value for each iteration of one strip, and for the one after it:
  // Update writes the next iteration's element, and Read runs in a later loop. The Strip copies the
  // first element from the variable's own slot, `home`, and the last one back.
  SlotId home = none;
  bool is_assigned = false; // No one write dominates all reads.

  bool delays() const { return home != none; }
  bool in_memory() const { return !axes.empty(); }
};

class Storage {
public:
  // Where one input of a step comes from.
  struct Link {
    StepId producer = none; // None for an invariant.
    SlotId slot = none;     // None within one block.
  };

  // Empty if some value is used before it is made, or would need a buffer that is of unbounded size
  // or inside a group.
  static std::optional<Storage> assign(const Nest &nest, const Layout &layout);

  // By the order of Statement::inputs.
  const Link &input(StepId step, std::size_t index) const { return links_[starts_[step] + index]; }
  std::size_t input_count(StepId step) const { return starts_[step + 1] - starts_[step]; }
  // The slot that stands for the carried variable of STEP, or none.
  SlotId variable(StepId step) const { return variables_[step]; }
  // The same, but never a buffer that delays.
  SlotId home(StepId step) const;
  const std::vector<Slot> &slots() const { return slots_; }
  IdRange<SlotId> slot_ids() const { return IdRange<SlotId>(slots_.size()); }

  // Elements of the buffer SLOT, and the bytes of all buffers.
  unsigned long length(const Layout &layout, SlotId slot) const;
  unsigned long buffer_bytes(const Nest &nest, const Layout &layout) const;

private:
  friend class StorageAssigner;
  friend struct StorageForger; // Lets tests show the verifier a wrong map.

  std::vector<Link> links_;
  std::vector<unsigned> starts_; // By step, and one more: its first link.
  std::vector<SlotId> variables_;
  std::vector<Slot> slots_;
};

} // namespace cleave
