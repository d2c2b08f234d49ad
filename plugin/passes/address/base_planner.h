// Chooses a base for a group of addresses: its value, its place, and the uses that move to it.
//
// A plan is priced by what would really change: the accesses that get shorter or longer, the
// instructions and literals that nothing needs any more, the base itself, and the registers.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/groups.h"
#include "passes/address/costs.h"

namespace cleave {

struct BasePlan {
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
};

// How far USE is from a base at OFFSET.
HOST_WIDE_INT distance(const AddressUse &use, HOST_WIDE_INT offset);

// What PLAN sets its base to.
rtx base_value(const AddressGroup &group, const BasePlan &plan);

// Tentatively changes INSN, the instruction of USE, to take its address from ADDRESS. The caller
// must apply or cancel GCC's pending group of changes.
void propose_address(rtx_insn *insn, const AddressUse &use, rtx address);

class BasePlanner {
public:
  BasePlanner(AddressFlow &flow, const AddressGroups &addresses, const AddressCosts &costs,
              Budget &budget);

  // The search is quadratic in the uses, so a long group is planned in slices of this many.
  static constexpr size_t slice_size = 160;

  // For the slice of GROUP that starts at FIRST_USE, the plan that saves most, which may be nothing
  // or less.
  std::optional<BasePlan> best_plan(AddressGroup &group, size_t first_use);

  // Brings the analysis up to date after PLAN has been carried out.
  void commit(const AddressGroup &group, const BasePlan &plan);

private:
  // A literal pool entry: a symbol's name, or none, and a number.
  using Literal = std::pair<std::string, HOST_WIDE_INT>;
  // The change in the number of live registers, at the points where there is one.
  using LiveChange = std::vector<std::pair<Point, int>>;
  class Ledger;

  static Literal literal_of(rtx source);
  std::vector<BasePlan> candidates(const AddressGroup &group,
                                   const std::vector<AddressUse *> &open) const;
  bool holds(const Name &name, Point point);
  bool is_available(const BasePlan &plan, const AddressUse &use);
  double removable_cost(const Name *name, unsigned depth) const;
  std::optional<double> direct_saving(const AddressUse &use, HOST_WIDE_INT offset) const;
  double hope_of(const AddressUse &use, const Name *origin) const;
  bool could_gain(const AddressUse &use) const;
  std::vector<AddressUse *> promising_uses(const std::vector<AddressUse *> &open,
                                           const BasePlan &plan, double to_beat);
  bool accepts(const AddressUse &use, HOST_WIDE_INT offset) const;
  void select_uses(BasePlan &plan) const;
  bool place_base(BasePlan &plan, bool leave_loops);
  double code_saving(const AddressGroup &group, BasePlan &plan) const;
  LiveChange live_change(const BasePlan &plan);
  double register_cost(const BasePlan &plan);
  void consider(const AddressGroup &group, BasePlan plan, std::optional<BasePlan> &best);
  std::optional<BasePlan> best_among(const AddressGroup &group,
                                     const std::vector<AddressUse *> &open);

  AddressFlow &flow_;
  const AddressCosts &costs_;
  Budget &budget_;
  RegisterDemand peak_;
  // How many instructions load each literal.
  std::map<Literal, int> literal_loads_;
};

} // namespace cleave
