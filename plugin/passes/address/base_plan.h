// One base for some addresses of a group: its value, its place, and the uses that move to it.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/groups.h"

namespace cleave {

struct BasePlan {
  const AddressGroup *group = nullptr;
  // The base is the group's root plus this.
  HOST_WIDE_INT offset = 0;
  // The holder that the base is computed from; null if it is computed from the root.
  const Holder *origin = nullptr;
  // Where it is computed, unless the origin will do as it is.
  Point place = 0;
  std::vector<AddressUse *> uses;
  // The names that lose their last use, each before its operands.
  std::vector<Name *> dead;
  // In bytes or instructions, net of all costs.
  double saving = 0;

  bool reuses_origin() const { return origin && origin->offset == offset; }

  // Whether the two would make the same change.
  bool operator==(const BasePlan &other) const {
    return offset == other.offset && origin == other.origin && place == other.place &&
           uses == other.uses;
  }
};

// LEFT - RIGHT, modulo the width of a pointer.
HOST_WIDE_INT difference(HOST_WIDE_INT left, HOST_WIDE_INT right);

// How far USE is from a base at OFFSET.
HOST_WIDE_INT distance(const AddressUse &use, HOST_WIDE_INT offset);

// What PLAN sets its base to.
rtx base_value(const BasePlan &plan);

// Tentatively changes INSN, the instruction of USE, to take its address from ADDRESS. The caller
// must apply or cancel GCC's pending group of changes.
void propose_address(rtx_insn *insn, const AddressUse &use, rtx address);

} // namespace cleave
