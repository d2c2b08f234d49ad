#include "gcc/gcc.h"

#include "passes/address/base_pricer.h"

#include "passes/address/ledger.h"

namespace cleave {
namespace {

std::vector<Point> points_of(const std::vector<AddressUse *> &uses) {
  std::vector<Point> points;
  points.reserve(uses.size());
  for (const AddressUse *use : uses)
    points.push_back(use->point);
  return points;
}

} // namespace

BasePricer::BasePricer(AddressFlow &flow, const AddressGroups &addresses, const AddressCosts &costs,
                       Budget &budget)
    : flow_(flow), costs_(costs), budget_(budget), peak_(flow.peak_demand()) {
  for (const AddressGroup &group : addresses.groups)
    for (const AddressUse &use : group.uses)
      if (!use.is_access() && costs_.of_value(use.expression).literal > 0)
        literal_loads_[literal_of(use.expression)]++;
}

BasePricer::Literal BasePricer::literal_of(rtx source) {
  if (GET_CODE(source) == CONST)
    source = XEXP(source, 0);
  HOST_WIDE_INT number = CONST_INT_P(source) ? INTVAL(source) : 0;
  if (GET_CODE(source) == PLUS && CONST_INT_P(XEXP(source, 1))) {
    number = INTVAL(XEXP(source, 1));
    source = XEXP(source, 0);
  }
  return {SYMBOL_REF_P(source) ? XSTR(source, 0) : "", number};
}

// The share that one use of NAME has in what would go if all its uses went.
double BasePricer::removable_cost(const Name *name, unsigned depth) const {
  if (!name->is_removable() || depth == 0)
    return 0;
  double cost = costs_.of_value(name->source).total();
  for (const Name *operand : name->operands)
    cost += removable_cost(operand, depth - 1);
  return cost / static_cast<double>(std::max<size_t>(name->uses.size(), 1));
}

std::optional<double> BasePricer::direct_saving(const AddressUse &use, HOST_WIDE_INT offset) const {
  const rtx address = costs_.trial_sum(costs_.some_register(), distance(use, offset));
  if (!use.is_access()) {
    const Price price = costs_.of_value(address);
    if (price.literal > 0)
      return std::nullopt;
    return costs_.of_value(use.expression).code - price.code;
  }
  const machine_mode mode = GET_MODE(*use.memory[0]);
  if (!memory_address_p(mode, address))
    return std::nullopt;
  const rtx_insn *insn = flow_.insn(use.point);
  return costs_.of_access(insn, mode, use.expression) - costs_.of_access(insn, mode, address);
}

double BasePricer::hope_of(const AddressUse &use, const Name *origin) const {
  double hope = use.is_access() ? 0 : costs_.of_value(use.expression).literal;
  for (const Name *operand : use.operands)
    if (operand != origin)
      hope += removable_cost(operand, 4);
  return hope;
}

double BasePricer::code_saving(BasePlan &plan) const {
  // For speed, a gain counts only if it is made on every path that pays for the base.
  const auto certain = [&](double gain, Point point) {
    const bool counts =
        !costs_.for_speed() || gain < 0 || flow_.dominates(point, plan.place) ||
        dominated_by_p(CDI_POST_DOMINATORS, flow_.block(plan.place), flow_.block(point));
    return counts ? gain : 0;
  };
  std::map<Literal, std::pair<int, double>> loads;
  const auto count_load = [&](rtx source, int change) {
    if (const double cost = costs_.of_value(source).literal; cost > 0) {
      auto &entry = loads[literal_of(source)];
      entry = {entry.first + change, cost};
    }
  };

  double saving = 0;
  for (const AddressUse *use : plan.uses) {
    const double gain = direct_saving(*use, plan.offset).value_or(0);
    if (costs_.for_speed() && gain < 0)
      return -forbidden;
    saving += certain(gain, use->point);
    if (!use->is_access())
      count_load(use->expression, -1);
  }
  plan.dead = Ledger(plan, plan.uses).dead();
  for (const Name *name : plan.dead) {
    // The register allocator would have removed a copy anyway.
    if (!REG_P(name->source))
      saving += certain(costs_.of_value(name->source).code, name->definition());
    count_load(name->source, -1);
  }
  if (!plan.reuses_origin()) {
    const rtx value = base_value(plan);
    saving -= costs_.of_value(value).code;
    count_load(value, 1);
  }
  for (const auto &[literal, entry] : loads) {
    const auto known = literal_loads_.find(literal);
    const int before = known == literal_loads_.end() ? 0 : known->second;
    saving += entry.second * ((before > 0) - (before + entry.first > 0));
  }
  return saving;
}

BasePricer::LiveChange BasePricer::live_change(const BasePlan &plan) {
  std::vector<int> counts(flow_.size());
  budget_.spend(flow_.size() / 64);
  const auto count = [&](Point start, const std::vector<Point> &uses, int change) {
    for (const Point point : flow_.live_range(start, uses))
      counts[point] += change;
  };

  const Name *origin = plan.origin ? plan.origin->name : nullptr;
  std::vector<Point> origin_uses = origin ? origin->uses : std::vector<Point>();
  const Ledger ledger(plan, plan.uses);
  for (const auto &[name, uses] : ledger.remaining()) {
    if (!name->is_only_value)
      continue;
    if (name == origin) {
      origin_uses = uses;
      continue;
    }
    count(name->version.start, name->uses, -1);
    count(name->version.start, uses, 1);
  }
  const std::vector<Point> base_uses = points_of(plan.uses);
  if (plan.reuses_origin()) {
    origin_uses.insert(origin_uses.end(), base_uses.begin(), base_uses.end());
  } else {
    origin_uses.push_back(plan.place);
    // At its place the base is not live yet: it can take over the register of its origin.
    count(plan.place, base_uses, 1);
    counts[plan.place]--;
  }
  if (origin) {
    count(origin->version.start, origin->uses, -1);
    count(origin->version.start, origin_uses, 1);
  }

  LiveChange change;
  for (Point point = 0; point < counts.size(); point++)
    if (counts[point] != 0)
      change.emplace_back(point, counts[point]);
  return change;
}

double BasePricer::register_cost(const BasePlan &plan) {
  RegisterDemand raised;
  for (const auto &[point, count] : live_change(plan)) {
    if (count <= 0)
      continue;
    if (costs_.for_speed() && (flow_.in_loop(point) || flow_.follows_call(point)))
      return forbidden;
    const RegisterDemand demand = flow_.demand(point);
    raised.include(
        {demand.live + count, flow_.follows_call(point) ? demand.across_calls + count : 0});
  }
  RegisterDemand peak = peak_;
  peak.include(raised);
  const double cost = costs_.of_saving_registers(peak, flow_.makes_calls()) -
                      costs_.of_saving_registers(peak_, flow_.makes_calls()) +
                      costs_.of_crowding(raised, plan.uses.size(), !plan.origin);
  double shortening = 0;
  for (const AddressUse *use : plan.uses)
    if (use->is_access())
      shortening += std::max(direct_saving(*use, plan.offset).value_or(0), 0.0);
  return costs_.for_speed() && cost > 0 ? forbidden
                                        : cost + shortening * costs_.risk_of_long_encodings(raised);
}

void BasePricer::commit(const BasePlan &plan) {
  for (const auto &[point, count] : live_change(plan))
    flow_.add_live(point, count);
  peak_ = flow_.peak_demand();

  const auto count_load = [&](rtx source, int change) {
    if (costs_.of_value(source).literal > 0)
      literal_loads_[literal_of(source)] += change;
  };
  const Ledger ledger(plan, plan.uses);
  for (const auto &[name, uses] : ledger.remaining())
    name->uses = uses;
  for (Name *name : plan.dead) {
    name->deleted = true;
    count_load(name->source, -1);
  }
  for (AddressUse *use : plan.uses) {
    use->rewritten = true;
    if (!use->is_access())
      count_load(use->expression, -1);
    if (use->result)
      use->result->source = nullptr;
    if (plan.reuses_origin())
      plan.origin->name->uses.push_back(use->point);
  }
  if (!plan.reuses_origin()) {
    count_load(base_value(plan), 1);
    if (plan.origin)
      plan.origin->name->uses.push_back(plan.place);
  }
}

} // namespace cleave
