// The addresses that a function computes in RTL, in groups that differ only by constants.
//
// Each value of each register gets a name, as in SSA form, and each name an affine form over
// symbols, the frame pointer and the names that cannot be looked through. The arithmetic is that of
// the machine, modulo the width of a pointer, so equal forms are equal addresses whatever wraps.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/flow.h"

namespace cleave {

// One value of a pseudo register.
struct Name {
  rtx reg = nullptr;
  RegisterVersion version = {0, false};
  // Where it is read, once for each mention.
  std::vector<Point> uses;
  // Whether USES is complete: no other value of the register merges with this one.
  bool is_only_value = false;
  // The pure address arithmetic that computes it, with a literal shown as the constant that it
  // holds. Null if it is anything else.
  rtx source = nullptr;
  // The names that its instruction reads, if SOURCE is set.
  std::vector<Name *> operands;
  bool deleted = false;

  Point definition() const { return version.start - 1; }
  bool is_removable() const { return source && is_only_value && !deleted; }
};

// An instruction that could take its address from a base.
struct AddressUse {
  Point point = 0;
  // From the root of the group.
  HOST_WIDE_INT offset = 0;
  // The memory operands that have this address. If none, the instruction puts it in a register.
  std::vector<rtx *> memory;
  // The name that it sets, in that case; null for a hard register.
  Name *result = nullptr;
  // The address as it is computed now, and the names in it.
  rtx expression = nullptr;
  std::vector<Name *> operands;
  bool rewritten = false;
  // The variable that it points into, in a group of several; otherwise null.
  rtx variable = nullptr;

  bool is_access() const { return !memory.empty(); }
};

// A name that is known to be the root of a group plus OFFSET.
struct Holder {
  Name *name;
  HOST_WIDE_INT offset;
  // As for a use. To alias analysis, an address made from one variable's cannot reach another.
  rtx variable = nullptr;
};

struct AddressGroup {
  // What offsets count from, if that is available everywhere: zero, a symbol or the frame pointer.
  // Null if it is computed, and then a base must come from one of the holders.
  rtx root = nullptr;
  // Both in the order of their points.
  std::vector<AddressUse> uses;
  std::vector<Holder> holders;
};

struct AddressGroups {
  std::deque<Name> names;
  std::vector<AddressGroup> groups;
};

// Returns no groups if BUDGET runs out.
AddressGroups find_address_groups(AddressFlow &flow, Budget &budget);

// The group's root in the user's terms, plus OFFSET.
std::string address_text(const AddressGroup &group, HOST_WIDE_INT offset);

} // namespace cleave
