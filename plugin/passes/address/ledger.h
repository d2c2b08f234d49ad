// Follows the effects of a plan on the uses of each name, without changing anything.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/base_plan.h"

namespace cleave {

class Ledger {
public:
  // For the base of PLAN, with USES rewritten.
  Ledger(const BasePlan &plan, const std::vector<AddressUse *> &uses);

  // USE no longer reads its operands. A use must be rewritten before those that it depends on.
  void rewrite(const AddressUse &use);

  bool is_dead(const Name *name) const;
  const std::vector<Name *> &dead() const { return dead_; }

  // Each name that has lost a use, with the uses that it keeps.
  const std::vector<std::pair<Name *, std::vector<Point>>> &remaining() const { return remaining_; }

private:
  const Name *origin_;
  std::map<const Name *, size_t> index_;
  std::vector<std::pair<Name *, std::vector<Point>>> remaining_;
  std::vector<Name *> dead_;
};

} // namespace cleave
