#include "gcc/gcc.h"

#include "passes/address/base_planner.h"

#include "gcc/options.h"

namespace cleave {
namespace {

// No instruction set reaches further from a base in one short instruction.
constexpr HOST_WIDE_INT max_distance = 32768;

// The cost of what must not be done at any price.
constexpr double forbidden = 1e9;

HOST_WIDE_INT difference(HOST_WIDE_INT left, HOST_WIDE_INT right) {
  return trunc_int_for_mode(static_cast<unsigned HOST_WIDE_INT>(left) - right, Pmode);
}

bool is_removable(const Name *name) {
  return name->source && name->is_only_value && !name->deleted;
}

// NAME, or what it is a copy of.
const Name *original_of(const Name *name) {
  while (name->source && REG_P(name->source) && name->operands.size() == 1)
    name = name->operands[0];
  return name;
}

bool is_open(const AddressUse &use) {
  return !use.rewritten && !(use.result && use.result->deleted);
}

// An asm statement may have no register to spare, and its text may allow less than its constraint
// does. So it only gets an address of a shape that it has already: a register, and an offset if it
// had one.
bool suits_asm(rtx old_address, HOST_WIDE_INT new_offset) {
  const bool has_offset = GET_CODE(old_address) == PLUS && CONST_INT_P(XEXP(old_address, 1));
  const rtx base = has_offset ? XEXP(old_address, 0) : old_address;
  return REG_P(base) && !HARD_REGISTER_P(base) && (has_offset || new_offset == 0);
}

// Integers and computed values are addresses only if something is accessed through them.
bool concerns_addresses(const AddressGroup &group, const std::vector<AddressUse *> &uses) {
  return (group.root && group.root != const0_rtx) ||
         std::any_of(uses.begin(), uses.end(), [](auto *use) { return use->is_access(); });
}

// Whether OFFSET is within reach of one of OFFSETS.
bool is_near(const std::set<HOST_WIDE_INT> &offsets, HOST_WIDE_INT offset) {
  const auto above = offsets.lower_bound(offset);
  return (above != offsets.end() && IN_RANGE(difference(*above, offset), 0, max_distance)) ||
         (above != offsets.begin() &&
          IN_RANGE(difference(offset, *std::prev(above)), 0, max_distance));
}

// The uses that could still move to a base, in the slice of GROUP that starts at FIRST. An integer
// that is far from every access is not an address.
std::vector<AddressUse *> open_uses(AddressGroup &group, size_t first) {
  const size_t end = std::min(first + BasePlanner::slice_size, group.uses.size());
  std::set<HOST_WIDE_INT> accessed;
  for (size_t i = first; i < end; i++)
    if (group.uses[i].is_access())
      accessed.insert(group.uses[i].offset);
  std::vector<AddressUse *> open;
  for (size_t i = first; i < end; i++)
    if (AddressUse &use = group.uses[i];
        is_open(use) && (group.root != const0_rtx || is_near(accessed, use.offset)))
      open.push_back(&use);
  return open;
}

std::vector<Point> points_of(const std::vector<AddressUse *> &uses) {
  std::vector<Point> points;
  points.reserve(uses.size());
  for (const AddressUse *use : uses)
    points.push_back(use->point);
  return points;
}

void erase_one(std::vector<Point> &points, Point point) {
  if (const auto found = std::find(points.begin(), points.end(), point); found != points.end())
    points.erase(found);
}

} // namespace

HOST_WIDE_INT distance(const AddressUse &use, HOST_WIDE_INT offset) {
  return difference(use.offset, offset);
}

rtx base_value(const AddressGroup &group, const BasePlan &plan) {
  if (!plan.origin)
    return plus_constant(Pmode, group.root, plan.offset);
  return plus_constant(Pmode, plan.origin->name->reg, difference(plan.offset, plan.origin->offset));
}

void propose_address(rtx_insn *insn, const AddressUse &use, rtx address) {
  if (!use.is_access()) {
    const rtx pattern = PATTERN(insn);
    const rtx set = GET_CODE(pattern) == PARALLEL ? XVECEXP(pattern, 0, 0) : pattern;
    validate_change(insn, &PATTERN(insn), gen_rtx_SET(SET_DEST(set), address), true);
  }
  // The copy keeps the mode, volatility, alias set and alignment. The original may be shared.
  for (rtx *memory : use.memory) {
    const rtx moved = shallow_copy_rtx(*memory);
    XEXP(moved, 0) = copy_rtx(address);
    validate_change(insn, memory, moved, true);
  }
}

// Follows the effects of a plan on the uses of each name, without changing anything.
class BasePlanner::Ledger {
public:
  explicit Ledger(const BasePlan &plan) : origin_(plan.origin ? plan.origin->name : nullptr) {}

  explicit Ledger(const BasePlan &plan, const std::vector<AddressUse *> &uses) : Ledger(plan) {
    for (const AddressUse *use : uses)
      rewrite(*use);
  }

  // USE no longer reads its operands. A use must be rewritten before those that it depends on.
  void rewrite(const AddressUse &use) { release(use.operands, use.point); }

  bool is_dead(const Name *name) const {
    const auto found = index_.find(name);
    return found != index_.end() && name != origin_ && is_removable(name) &&
           remaining_[found->second].second.empty();
  }

  const std::vector<Name *> &dead() const { return dead_; }

  // Each name that has lost a use, with the uses that it keeps.
  const std::vector<std::pair<Name *, std::vector<Point>>> &remaining() const { return remaining_; }

private:
  void release(const std::vector<Name *> &operands, Point point) {
    std::vector<std::pair<Name *, Point>> pending;
    pending.reserve(operands.size());
    for (Name *name : operands)
      pending.emplace_back(name, point);
    while (!pending.empty()) {
      const auto [name, use] = pending.back();
      pending.pop_back();
      if (is_dead(name))
        continue;
      const auto [entry, is_new] = index_.try_emplace(name, remaining_.size());
      if (is_new)
        remaining_.emplace_back(name, name->uses);
      erase_one(remaining_[entry->second].second, use);
      if (!is_dead(name))
        continue;
      dead_.push_back(name);
      for (Name *operand : name->operands)
        pending.emplace_back(operand, name->definition());
    }
  }

  const Name *origin_;
  std::map<const Name *, size_t> index_;
  std::vector<std::pair<Name *, std::vector<Point>>> remaining_;
  std::vector<Name *> dead_;
};

BasePlanner::BasePlanner(AddressFlow &flow, const AddressGroups &addresses,
                         const AddressCosts &costs, Budget &budget)
    : flow_(flow), costs_(costs), budget_(budget), peak_(flow.peak_demand()) {
  for (const AddressGroup &group : addresses.groups)
    for (const AddressUse &use : group.uses)
      if (!use.is_access() && costs_.of_value(use.expression).literal > 0)
        literal_loads_[literal_of(use.expression)]++;
}

BasePlanner::Literal BasePlanner::literal_of(rtx source) {
  if (GET_CODE(source) == CONST)
    source = XEXP(source, 0);
  HOST_WIDE_INT number = CONST_INT_P(source) ? INTVAL(source) : 0;
  if (GET_CODE(source) == PLUS && CONST_INT_P(XEXP(source, 1))) {
    number = INTVAL(XEXP(source, 1));
    source = XEXP(source, 0);
  }
  return {SYMBOL_REF_P(source) ? XSTR(source, 0) : "", number};
}

// Plans with a base but no uses yet. A base is always an address that the function computes anyway.
std::vector<BasePlan> BasePlanner::candidates(const AddressGroup &group,
                                              const std::vector<AddressUse *> &open) const {
  std::vector<BasePlan> plans;
  const auto add = [&](const Holder *origin, HOST_WIDE_INT offset) {
    plans.emplace_back().offset = offset;
    plans.back().origin = origin;
  };
  std::set<HOST_WIDE_INT> offsets;
  for (const AddressUse *use : open)
    offsets.insert(use->offset);

  // What GCC computed from an earlier holder is seldom a better origin than that holder.
  std::vector<const Holder *> origins;
  if (group.root)
    origins.push_back(nullptr);
  budget_.spend(group.holders.size() / 8);
  for (const Holder &holder : group.holders) {
    const Point start = holder.name->version.start;
    if (holder.name->deleted || start > open.back()->point)
      continue;
    budget_.spend(origins.size());
    const bool is_topmost =
        std::none_of(origins.begin(), origins.end(), [&](const Holder *earlier) {
          return !earlier || flow_.dominates(earlier->name->version.start, start);
        });
    if (is_topmost)
      origins.push_back(&holder);
    const bool is_read = std::any_of(holder.name->uses.begin(), holder.name->uses.end(),
                                     [&](Point use) { return use >= open.front()->point; });
    if ((is_topmost || is_read || group.uses.size() <= slice_size) &&
        is_near(offsets, holder.offset))
      add(&holder, holder.offset);
  }

  for (const Holder *origin : origins)
    if (budget_.spend(offsets.size()))
      for (const HOST_WIDE_INT offset : offsets)
        if (!origin || origin->offset != offset)
          add(origin, offset);
  return plans;
}

// Whether the register of NAME still has that value at POINT.
bool BasePlanner::holds(const Name &name, Point point) {
  return flow_.dominates(name.version.start, point) &&
         (name.is_only_value || flow_.version_at(REGNO(name.reg), point) == name.version);
}

// Whether the base of PLAN could be had at USE, and is not what it uses already.
bool BasePlanner::is_available(const BasePlan &plan, const AddressUse &use) {
  if (!plan.origin)
    return true;
  const Name *origin = plan.origin->name;
  if (!plan.reuses_origin())
    return flow_.dominates(origin->version.start, use.point);
  if (!use.operands.empty() && original_of(use.operands[0]) == original_of(origin) &&
      rtx_equal_p(use.expression,
                  plus_constant(Pmode, use.operands[0]->reg, distance(use, plan.offset))))
    return false;
  return holds(*origin, use.point);
}

// The share that one use of NAME has in what would go if all its uses went.
double BasePlanner::removable_cost(const Name *name, unsigned depth) const {
  if (!is_removable(name) || depth == 0)
    return 0;
  double cost = costs_.of_value(name->source).total();
  for (const Name *operand : name->operands)
    cost += removable_cost(operand, depth - 1);
  return cost / static_cast<double>(std::max<size_t>(name->uses.size(), 1));
}

// What the instruction of USE itself gains from a base at OFFSET; nothing if it is out of reach.
std::optional<double> BasePlanner::direct_saving(const AddressUse &use,
                                                 HOST_WIDE_INT offset) const {
  const rtx address = plus_constant(Pmode, costs_.some_register(), distance(use, offset));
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

bool BasePlanner::accepts(const AddressUse &use, HOST_WIDE_INT offset) const {
  rtx_insn *insn = flow_.insn(use.point);
  if (asm_noperands(PATTERN(insn)) >= 0 && !suits_asm(use.expression, distance(use, offset)))
    return false;
  propose_address(insn, use, plus_constant(Pmode, costs_.some_register(), distance(use, offset)));
  const bool valid = verify_changes(0);
  cancel_changes(0);
  return valid;
}

// What might go with the present address of USE, if its base is computed from ORIGIN or from none.
double BasePlanner::hope_of(const AddressUse &use, const Name *origin) const {
  double hope = use.is_access() ? 0 : costs_.of_value(use.expression).literal;
  for (const Name *operand : use.operands)
    if (operand != origin)
      hope += removable_cost(operand, 4);
  return hope;
}

// Whether the best base there could be would do USE any good. For most uses it would not.
bool BasePlanner::could_gain(const AddressUse &use) const {
  if (forced())
    return true;
  if (costs_.for_speed() && flow_.in_loop(use.point))
    return false;
  return hope_of(use, nullptr) > 0 || direct_saving(use, use.offset) > 0.0;
}

// The uses that can reach the base of PLAN and might gain by it. None if all of them together could
// not save more than TO_BEAT.
std::vector<AddressUse *> BasePlanner::promising_uses(const std::vector<AddressUse *> &open,
                                                      const BasePlan &plan, double to_beat) {
  std::vector<AddressUse *> uses;
  double total = 0;
  budget_.spend(open.size() / 8);
  for (AddressUse *candidate : open) {
    const AddressUse &use = *candidate;
    if (!IN_RANGE(distance(use, plan.offset), -max_distance, max_distance) || !budget_.spend() ||
        !is_available(plan, use))
      continue;
    const std::optional<double> saving = direct_saving(use, plan.offset);
    if (!saving)
      continue;
    const double hope = *saving + hope_of(use, plan.origin ? plan.origin->name : nullptr);
    if (hope > 0 || (forced() && use.is_access())) {
      uses.push_back(candidate);
      total += hope;
    }
  }
  if (total <= to_beat && !forced())
    return {};
  const auto is_rejected = [&](const AddressUse *use) {
    return !budget_.spend(4) || !accepts(*use, plan.offset);
  };
  uses.erase(std::remove_if(uses.begin(), uses.end(), is_rejected), uses.end());
  return uses;
}

// Keeps the uses of PLAN that gain by themselves or help to make something dead, last first.
void BasePlanner::select_uses(BasePlan &plan) const {
  std::reverse(plan.uses.begin(), plan.uses.end());
  for (size_t before = 0; before != plan.uses.size();) {
    before = plan.uses.size();
    budget_.spend(4 * before);
    Ledger ledger(plan);
    for (const AddressUse *use : plan.uses)
      if (!ledger.is_dead(use->result))
        ledger.rewrite(*use);
    const auto is_useless = [&](const AddressUse *use) {
      if (ledger.is_dead(use->result))
        return true;
      if (use->is_access() ? forced() : costs_.of_value(use->expression).literal > 0)
        return false;
      return direct_saving(*use, plan.offset) <= 0.0 &&
             std::none_of(use->operands.begin(), use->operands.end(),
                          [&](const Name *name) { return ledger.is_dead(name); });
    };
    plan.uses.erase(std::remove_if(plan.uses.begin(), plan.uses.end(), is_useless),
                    plan.uses.end());
  }
}

// Puts the base as late as it can be or, if LEAVE_LOOPS, before the loops around that point.
// Returns false if there is no such place.
bool BasePlanner::place_base(BasePlan &plan, bool leave_loops) {
  if (plan.reuses_origin()) {
    plan.place = plan.origin->name->version.start;
    return !leave_loops;
  }
  plan.place = plan.uses[0]->point;
  for (const AddressUse *use : plan.uses)
    plan.place = flow_.common_dominator(plan.place, use->point);
  if (leave_loops) {
    if (!flow_.in_loop(plan.place))
      return false;
    plan.place = flow_.outside_loops(plan.place);
  }
  return !plan.origin || holds(*plan.origin->name, plan.place);
}

// What PLAN saves in instructions and literals. Also fills in its dead names.
double BasePlanner::code_saving(const AddressGroup &group, BasePlan &plan) const {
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
    if (!use->is_access()) {
      count_load(use->expression, -1);
    }
  }
  plan.dead = Ledger(plan, plan.uses).dead();
  for (const Name *name : plan.dead) {
    // The register allocator would have removed a copy anyway.
    if (!REG_P(name->source))
      saving += certain(costs_.of_value(name->source).code, name->definition());
    count_load(name->source, -1);
  }
  if (!plan.reuses_origin()) {
    const rtx value = base_value(group, plan);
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

BasePlanner::LiveChange BasePlanner::live_change(const BasePlan &plan) {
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

double BasePlanner::register_cost(const BasePlan &plan) {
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

// Prices PLAN, whose uses are a promising selection, and makes it BEST if it is better.
void BasePlanner::consider(const AddressGroup &group, BasePlan plan,
                           std::optional<BasePlan> &best) {
  select_uses(plan);
  if (plan.uses.size() < (plan.reuses_origin() ? 1 : 2) || !concerns_addresses(group, plan.uses))
    return;
  for (const bool leave_loops : {true, false}) {
    if (!place_base(plan, leave_loops))
      continue;
    plan.saving = code_saving(group, plan);
    if (best ? plan.saving <= best->saving : plan.saving <= 0 && !forced())
      continue;
    plan.saving -= register_cost(plan);
    // Even for size, it takes a real gain to make a loop compute what it did not before.
    if (!plan.reuses_origin() && flow_.in_loop(plan.place))
      plan.saving -= costs_.for_speed() ? forbidden : AddressCosts::margin;
    if (!best || plan.saving > best->saving)
      best = plan;
  }
}

// The best plan that moves only uses among OPEN.
std::optional<BasePlan> BasePlanner::best_among(const AddressGroup &group,
                                                const std::vector<AddressUse *> &open) {
  std::optional<BasePlan> best;
  if (!concerns_addresses(group, open))
    return best;
  std::vector<AddressUse *> hopeful;
  std::copy_if(open.begin(), open.end(), std::back_inserter(hopeful),
               [&](const AddressUse *use) { return could_gain(*use); });
  if (hopeful.empty())
    return best;
  for (BasePlan &plan : candidates(group, open)) {
    if (hopeful.size() < 2 && !plan.reuses_origin())
      continue;
    const double price = plan.reuses_origin() ? 0 : costs_.of_value(base_value(group, plan)).code;
    const std::vector<AddressUse *> uses =
        promising_uses(hopeful, plan, price + (best ? std::max(best->saving, 0.0) : 0));
    if (budget_.exhausted())
      return std::nullopt;
    if (uses.empty())
      continue;
    plan.uses = uses;
    consider(group, plan, best);

    // A base that would be dear across calls may still pay between two of them.
    for (auto first = uses.begin(); first != uses.end();) {
      const auto last = std::find_if(first, uses.end(), [&](const AddressUse *use) {
        return flow_.calls_before(use->point) != flow_.calls_before((*first)->point);
      });
      plan.uses.assign(first, last);
      if (plan.uses.size() < uses.size())
        consider(group, plan, best);
      first = last;
    }
  }
  return best;
}

std::optional<BasePlan> BasePlanner::best_plan(AddressGroup &group, size_t first_use) {
  const std::vector<AddressUse *> open = open_uses(group, first_use);
  if (open.empty())
    return std::nullopt;
  std::optional<BasePlan> best = best_among(group, open);
  if (!best || costs_.for_speed())
    return best;

  // The uses that reach the base only by long offsets may do better with a base of their own.
  BasePlan near = *best;
  near.uses.clear();
  std::vector<AddressUse *> far;
  for (auto use = best->uses.rbegin(); use != best->uses.rend(); ++use)
    (direct_saving(**use, (*use)->offset) > direct_saving(**use, best->offset).value_or(0) + 1
         ? far
         : near.uses)
        .push_back(*use);
  if (far.size() < 2 || near.uses.empty())
    return best;
  std::optional<BasePlan> first;
  consider(group, near, first);
  const std::optional<BasePlan> second = best_among(group, far);
  const bool is_better = first && second && first->saving >= AddressCosts::margin &&
                         first->saving + second->saving > best->saving;
  return is_better ? first : best;
}

void BasePlanner::commit(const AddressGroup &group, const BasePlan &plan) {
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
    count_load(base_value(group, plan), 1);
    if (plan.origin)
      plan.origin->name->uses.push_back(plan.place);
  }
}

} // namespace cleave
