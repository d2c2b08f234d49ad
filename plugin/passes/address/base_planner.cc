#include "gcc/gcc.h"

#include "passes/address/base_planner.h"

#include "gcc/options.h"
#include "passes/address/base_pricer.h"
#include "passes/address/ledger.h"

namespace cleave {
namespace {

// No instruction set reaches further from a base in one short instruction.
constexpr HOST_WIDE_INT max_distance = 32768;

// The search is quadratic in the uses, so a long group is planned in slices of this many.
constexpr size_t slice_size = 160;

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

// Whether OFFSET is within reach of one of OFFSETS.
bool is_near(const std::set<HOST_WIDE_INT> &offsets, HOST_WIDE_INT offset) {
  const auto above = offsets.lower_bound(offset);
  return (above != offsets.end() && IN_RANGE(difference(*above, offset), 0, max_distance)) ||
         (above != offsets.begin() &&
          IN_RANGE(difference(offset, *std::prev(above)), 0, max_distance));
}

class BasePlanner {
public:
  BasePlanner(AddressFlow &flow, const AddressGroups &addresses, const AddressCosts &costs,
              Outlook outlook, bool numbers, Budget &budget)
      : flow_(flow), costs_(costs), outlook_(outlook), numbers_(numbers), budget_(budget),
        pricer_(flow, addresses, costs, budget) {}

  // Adds to PROPOSAL the plans for the slice of GROUP that starts at FIRST_USE.
  void plan_slice(AddressGroup &group, size_t first_use, Proposal &proposal);

private:
  bool is_wanted(const AddressGroup &group, const std::vector<AddressUse *> &uses) const;
  std::vector<AddressUse *> open_uses(AddressGroup &group, size_t first) const;
  std::vector<BasePlan> candidates(const AddressGroup &group,
                                   const std::vector<AddressUse *> &open) const;
  bool holds(const Name &name, Point point);
  bool is_available(const BasePlan &plan, const AddressUse &use);
  bool could_gain(const AddressUse &use) const;
  std::vector<AddressUse *> promising_uses(const std::vector<AddressUse *> &open,
                                           const BasePlan &plan, double to_beat);
  bool accepts(const AddressUse &use, HOST_WIDE_INT offset) const;
  void select_uses(BasePlan &plan) const;
  bool place_base(BasePlan &plan, bool leave_loops);
  double most_saving(const BasePlan &plan) const;
  void consider(BasePlan plan, std::optional<BasePlan> &best);
  void consider_stretches(BasePlan plan, std::optional<BasePlan> &best);
  std::optional<BasePlan> best_among(const AddressGroup &group,
                                     const std::vector<AddressUse *> &open);
  std::optional<BasePlan> best_plan(AddressGroup &group, size_t first_use);
  double least_saving() const { return outlook_ == Outlook::Hopeful ? 1 : AddressCosts::margin; }

  AddressFlow &flow_;
  const AddressCosts &costs_;
  Outlook outlook_;
  bool numbers_;
  Budget &budget_;
  BasePricer pricer_;
};

// Integers and computed values are addresses only if something is accessed through them.
bool BasePlanner::is_wanted(const AddressGroup &group,
                            const std::vector<AddressUse *> &uses) const {
  return (group.root && (numbers_ || group.root != const0_rtx)) ||
         std::any_of(uses.begin(), uses.end(), [](auto *use) { return use->is_access(); });
}

// The uses that could still move to a base, in the slice of GROUP that starts at FIRST. An integer
// that is far from every access is not an address.
std::vector<AddressUse *> BasePlanner::open_uses(AddressGroup &group, size_t first) const {
  const size_t end = std::min(first + slice_size, group.uses.size());
  std::set<HOST_WIDE_INT> accessed;
  for (size_t i = first; i < end; i++)
    if (group.uses[i].is_access())
      accessed.insert(group.uses[i].offset);
  std::vector<AddressUse *> open;
  for (size_t i = first; i < end; i++)
    if (AddressUse &use = group.uses[i];
        is_open(use) && (numbers_ || group.root != const0_rtx || is_near(accessed, use.offset)))
      open.push_back(&use);
  return open;
}

// Plans with a base but no uses yet. A base is always an address that the function computes anyway.
std::vector<BasePlan> BasePlanner::candidates(const AddressGroup &group,
                                              const std::vector<AddressUse *> &open) const {
  std::vector<BasePlan> plans;
  const auto add = [&](const Holder *origin, HOST_WIDE_INT offset) {
    plans.emplace_back().group = &group;
    plans.back().offset = offset;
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
  if (plan.origin->variable != use.variable)
    return false;
  const Name *origin = plan.origin->name;
  if (!plan.reuses_origin())
    return flow_.dominates(origin->version.start, use.point);
  if (!use.operands.empty() && original_of(use.operands[0]) == original_of(origin) &&
      rtx_equal_p(use.expression,
                  costs_.trial_sum(use.operands[0]->reg, distance(use, plan.offset))))
    return false;
  return holds(*origin, use.point);
}

bool BasePlanner::accepts(const AddressUse &use, HOST_WIDE_INT offset) const {
  rtx_insn *insn = flow_.insn(use.point);
  if (asm_noperands(PATTERN(insn)) >= 0 && !suits_asm(use.expression, distance(use, offset)))
    return false;
  propose_address(insn, use, costs_.trial_sum(costs_.some_register(), distance(use, offset)));
  const bool valid = verify_changes(0);
  cancel_changes(0);
  return valid;
}

// Whether the best base there could be would do USE any good. For most uses it would not.
bool BasePlanner::could_gain(const AddressUse &use) const {
  if (forced())
    return true;
  if (costs_.for_speed() && flow_.in_loop(use.point))
    return false;
  return pricer_.hope_of(use, nullptr) > 0 || pricer_.direct_saving(use, use.offset) > 0.0;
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
    const std::optional<double> saving = pricer_.direct_saving(use, plan.offset);
    if (!saving)
      continue;
    const double hope = *saving + pricer_.hope_of(use, plan.origin ? plan.origin->name : nullptr);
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
    Ledger ledger(plan, {});
    for (const AddressUse *use : plan.uses)
      if (!ledger.is_dead(use->result))
        ledger.rewrite(*use);
    const auto is_useless = [&](const AddressUse *use) {
      if (ledger.is_dead(use->result))
        return true;
      if (use->is_access() ? forced() : costs_.of_value(use->expression).literal > 0)
        return false;
      return pricer_.direct_saving(*use, plan.offset) <= 0.0 &&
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

// A bound on what PLAN can save, which takes far less work than its price.
double BasePlanner::most_saving(const BasePlan &plan) const {
  double saving = plan.reuses_origin() ? 0 : -costs_.of_value(base_value(plan)).code;
  for (const AddressUse *use : plan.uses)
    saving += pricer_.direct_saving(*use, plan.offset).value_or(0) +
              pricer_.hope_of(*use, plan.origin ? plan.origin->name : nullptr);
  return saving;
}

// Prices PLAN, whose uses are a promising selection, and makes it BEST if it is better.
void BasePlanner::consider(BasePlan plan, std::optional<BasePlan> &best) {
  if (best && !forced() && most_saving(plan) <= best->saving)
    return;
  select_uses(plan);
  if (plan.uses.size() < (plan.reuses_origin() ? 1 : 2) || !is_wanted(*plan.group, plan.uses))
    return;
  for (const bool leave_loops : {true, false}) {
    if ((leave_loops && outlook_ == Outlook::Wary) || !place_base(plan, leave_loops))
      continue;
    plan.saving = pricer_.code_saving(plan);
    if (best ? plan.saving <= best->saving : plan.saving <= 0 && !forced())
      continue;
    if (outlook_ != Outlook::Hopeful)
      plan.saving -= pricer_.register_cost(plan);
    // Even for size, it takes a real gain to make a loop compute what it did not before.
    if (!plan.reuses_origin() && flow_.in_loop(plan.place))
      plan.saving -= costs_.for_speed() ? BasePricer::forbidden : AddressCosts::margin;
    if (!best || plan.saving > best->saving)
      best = plan;
  }
}

// Considers PLAN for all its uses, and for each stretch of them: a base that would be dear across
// calls may still pay between two of them.
void BasePlanner::consider_stretches(BasePlan plan, std::optional<BasePlan> &best) {
  const bool is_wary = outlook_ == Outlook::Wary;
  const auto is_apart = [&](Point left, Point right) {
    return flow_.calls_before(left) != flow_.calls_before(right) ||
           (is_wary && flow_.block(left) != flow_.block(right));
  };
  if (!is_wary)
    consider(plan, best);
  const std::vector<AddressUse *> uses = plan.uses;
  for (auto first = uses.begin(); first != uses.end();) {
    const auto last = std::find_if(first, uses.end(), [&](const AddressUse *use) {
      return is_apart(use->point, (*first)->point);
    });
    plan.uses.assign(first, last);
    const bool reaches_back =
        plan.reuses_origin() && is_apart(plan.origin->name->version.start, (*first)->point);
    if (is_wary ? !reaches_back : plan.uses.size() < uses.size())
      consider(plan, best);
    first = last;
  }
}

// The best plan that moves only uses among OPEN.
std::optional<BasePlan> BasePlanner::best_among(const AddressGroup &group,
                                                const std::vector<AddressUse *> &open) {
  std::optional<BasePlan> best;
  if (!is_wanted(group, open))
    return best;
  std::vector<AddressUse *> hopeful;
  std::copy_if(open.begin(), open.end(), std::back_inserter(hopeful),
               [&](const AddressUse *use) { return could_gain(*use); });
  if (hopeful.empty())
    return best;
  for (BasePlan &plan : candidates(group, open)) {
    if (hopeful.size() < 2 && !plan.reuses_origin())
      continue;
    const double price = plan.reuses_origin() ? 0 : costs_.of_value(base_value(plan)).code;
    const std::vector<AddressUse *> uses =
        promising_uses(hopeful, plan, price + (best ? std::max(best->saving, 0.0) : 0));
    if (budget_.exhausted())
      return std::nullopt;
    if (uses.empty())
      continue;
    plan.uses = uses;
    consider_stretches(plan, best);
  }
  return best;
}

// The plan that saves most, which may be nothing or less.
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
    (pricer_.direct_saving(**use, (*use)->offset) >
             pricer_.direct_saving(**use, best->offset).value_or(0) + 1
         ? far
         : near.uses)
        .push_back(*use);
  if (far.size() < 2 || near.uses.empty())
    return best;
  std::optional<BasePlan> first;
  consider(near, first);
  const std::optional<BasePlan> second = best_among(group, far);
  const bool is_better = first && second && first->saving >= AddressCosts::margin &&
                         first->saving + second->saving > best->saving;
  return is_better ? first : best;
}

void BasePlanner::plan_slice(AddressGroup &group, size_t first_use, Proposal &proposal) {
  while (std::optional<BasePlan> plan = best_plan(group, first_use)) {
    if (plan->saving < least_saving() && !forced())
      return proposal.rejected.push_back(std::move(*plan));
    pricer_.commit(*plan);
    proposal.plans.push_back(std::move(*plan));
  }
}

} // namespace

Proposal plan_bases(AddressFlow &flow, AddressGroups &addresses, const AddressCosts &costs,
                    Outlook outlook, bool numbers, Budget &budget) {
  const std::deque<Name> names = addresses.names;
  Proposal proposal;
  BasePlanner planner(flow, addresses, costs, outlook, numbers, budget);
  for (AddressGroup &group : addresses.groups)
    for (size_t first = 0; first < group.uses.size() && !budget.exhausted(); first += slice_size)
      planner.plan_slice(group, first, proposal);

  // In place, since plans point to names.
  std::copy(names.begin(), names.end(), addresses.names.begin());
  for (const BasePlan &plan : proposal.plans)
    for (AddressUse *use : plan.uses)
      use->rewritten = false;
  flow.forget_added_live();
  return proposal;
}

} // namespace cleave
