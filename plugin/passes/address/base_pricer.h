// Prices a plan by what would really change: the accesses that get shorter or longer, the
// instructions and literals that nothing needs any more, the base itself, and the registers.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/base_plan.h"
#include "passes/address/costs.h"

namespace cleave {

class BasePricer {
public:
  BasePricer(AddressFlow &flow, const AddressGroups &addresses, const AddressCosts &costs,
             Budget &budget);

  // The cost of what must not be done at any price.
  static constexpr double forbidden = 1e9;

  // What the instruction of USE itself gains from a base at OFFSET; nothing if it is out of reach.
  std::optional<double> direct_saving(const AddressUse &use, HOST_WIDE_INT offset) const;

  // What might go with the present address of USE, if its base is computed from ORIGIN or from
  // none.
  double hope_of(const AddressUse &use, const Name *origin) const;

  // What PLAN saves in instructions and literals. Also fills in its dead names.
  double code_saving(BasePlan &plan) const;

  double register_cost(const BasePlan &plan);

  // Brings the analysis up to date, as if PLAN had been carried out.
  void commit(const BasePlan &plan);

private:
  // A literal pool entry: a symbol's name, or none, and a number.
  using Literal = std::pair<std::string, HOST_WIDE_INT>;
  // The change in the number of live registers, at the points where there is one.
  using LiveChange = std::vector<std::pair<Point, int>>;

  static Literal literal_of(rtx source);
  double removable_cost(const Name *name, unsigned depth) const;
  LiveChange live_change(const BasePlan &plan);

  AddressFlow &flow_;
  const AddressCosts &costs_;
  Budget &budget_;
  RegisterDemand peak_;
  // How many instructions load each literal.
  std::map<Literal, int> literal_loads_;
};

} // namespace cleave
