#include "gcc/gcc.h"

#include "passes/address/ledger.h"

namespace cleave {

Ledger::Ledger(const BasePlan &plan, const std::vector<AddressUse *> &uses)
    : origin_(plan.origin ? plan.origin->name : nullptr) {
  for (const AddressUse *use : uses)
    rewrite(*use);
}

bool Ledger::is_dead(const Name *name) const {
  const auto found = index_.find(name);
  return found != index_.end() && name != origin_ && name->is_removable() &&
         remaining_[found->second].second.empty();
}

void Ledger::rewrite(const AddressUse &use) {
  std::vector<std::pair<Name *, Point>> pending;
  pending.reserve(use.operands.size());
  for (Name *name : use.operands)
    pending.emplace_back(name, use.point);
  while (!pending.empty()) {
    const auto [name, point] = pending.back();
    pending.pop_back();
    if (is_dead(name))
      continue;
    const auto [entry, is_new] = index_.try_emplace(name, remaining_.size());
    if (is_new)
      remaining_.emplace_back(name, name->uses);
    std::vector<Point> &points = remaining_[entry->second].second;
    if (const auto found = std::find(points.begin(), points.end(), point); found != points.end())
      points.erase(found);
    if (!is_dead(name))
      continue;
    dead_.push_back(name);
    for (Name *operand : name->operands)
      pending.emplace_back(operand, name->definition());
  }
}

} // namespace cleave
