#include "gcc/gcc.h"

#include "passes/address/base_sharing.h"

#include "gcc/options.h"
#include "gcc/remarks.h"
#include "model/result.h"
#include "passes/address/base_planner.h"
#include "passes/address/base_rewrite.h"
#include "passes/address/screen.h"
#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

using Plans = std::vector<BasePlan>;

std::string amount_text(double amount, const AddressCosts &costs) {
  return counted(std::max(std::lround(amount), 0L), costs.for_speed() ? "instruction" : "byte");
}

// The instruction that already computes a reused base is one of those that share it.
std::string plan_text(const BasePlan &plan) {
  return "base " + address_text(*plan.group, plan.offset) + " among " +
         counted(plan.uses.size() + plan.reuses_origin(), "use");
}

void dump_groups(const AddressFlow &flow, const AddressGroups &addresses) {
  for (const AddressGroup &group : addresses.groups) {
    if (std::none_of(group.uses.begin(), group.uses.end(), std::mem_fn(&AddressUse::is_access)))
      continue;
    fprintf(dump_file, "group\n");
    for (const AddressUse &use : group.uses)
      fprintf(dump_file, "  insn %d %s %s\n", INSN_UID(flow.insn(use.point)),
              use.is_access() ? "accesses" : "computes", address_text(group, use.offset).c_str());
  }
}

// The user can do nothing about these, so they are not remarks.
void dump_refusals(const Plans &plans, const char *reason) {
  if (dump_file && !is_trial())
    for (const BasePlan &plan : plans)
      fprintf(dump_file, "not sharing %s: %s\n", plan_text(plan).c_str(), reason);
}

double total_saving(const Plans &plans) {
  return std::accumulate(plans.begin(), plans.end(), 0.0,
                         [](double sum, const BasePlan &plan) { return sum + plan.saving; });
}

template <typename Item> bool contains(const std::vector<Item> &items, const Item &item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

template <typename Test> Plans plans_where(const Plans &plans, const Test &is_kept) {
  Plans kept;
  std::copy_if(plans.begin(), plans.end(), std::back_inserter(kept), is_kept);
  return kept;
}

// As many of PLANS as are worth a trial each, with their savings in that ORDER.
template <typename Order> Plans first_by_saving(Plans plans, Order order) {
  constexpr size_t most = 4;
  std::stable_sort(plans.begin(), plans.end(), [&](const BasePlan &left, const BasePlan &right) {
    return order(left.saving, right.saving);
  });
  plans.resize(std::min(plans.size(), most));
  return plans;
}

class BaseSharer {
public:
  BaseSharer(function *fn, const AddressCosts &costs)
      : fn_(fn), costs_(costs), budget_(limit_of(Limit::AddressSteps)), flow_(fn, budget_),
        addresses_(find_address_groups(flow_, budget_)) {}

  void run();

private:
  Plans choose_by_estimate();
  std::vector<Plans> proposals();
  Plans choose_by_trial();

  // Uses are listed last first.
  dump_user_location_t location_of(const BasePlan &plan) const {
    return flow_.insn(plan.uses.back()->point);
  }

  function *fn_;
  const AddressCosts &costs_;
  Budget budget_;
  AddressFlow flow_;
  AddressGroups addresses_;
};

Plans BaseSharer::choose_by_estimate() {
  // GCC shares many numbers by itself after this pass, which an estimate cannot foresee.
  const bool numbers = forced() && !costs_.for_speed();
  Proposal proposal = plan_bases(flow_, addresses_, costs_, Outlook::Expected, numbers, budget_);
  dump_refusals(proposal.rejected, "it would not pay for its register");
  return std::move(proposal.plans);
}

// The distinct proposals of the outlooks.
std::vector<Plans> BaseSharer::proposals() {
  std::vector<Plans> found;
  for (const Outlook outlook : {Outlook::Expected, Outlook::Hopeful, Outlook::Wary}) {
    const unsigned long steps_before = budget_.remaining();
    Plans plans = plan_bases(flow_, addresses_, costs_, outlook, true, budget_).plans;
    if (plans.empty() && outlook == Outlook::Hopeful)
      break;
    if (!plans.empty() && !contains(found, plans))
      found.push_back(std::move(plans));
    // A second opinion is not worth most of the budget.
    if (steps_before - budget_.remaining() > budget_.remaining() / 4)
      break;
  }
  return found;
}

// Tries each proposal, and then the best of them without each of its weakest plans. If none wins,
// one plan may have spoiled the others, so the strongest are tried by themselves.
Plans BaseSharer::choose_by_trial() {
  std::vector<Plans> tried = proposals();
  if (tried.empty())
    return {};
  Contest contest(fn_);
  Plans best;
  for (const Plans &plans : tried)
    if (contest.next_wins())
      best = plans;

  const auto offer = [&](const Plans &plans) {
    if (contains(tried, plans))
      return;
    tried.push_back(plans);
    if (contest.next_wins())
      best = plans;
  };
  if (best.empty()) {
    const Plans boldest =
        *std::max_element(tried.begin(), tried.end(), [](const Plans &left, const Plans &right) {
          return left.size() < right.size();
        });
    for (const BasePlan &plan : first_by_saving(boldest, std::greater<>()))
      offer(plans_where(boldest,
                        [&](const BasePlan &it) { return it == plan || contains(best, it); }));
  } else {
    for (const BasePlan &plan : first_by_saving(best, std::less<>()))
      // Once the estimates have come true, there is no loser to look for.
      if (best.size() > 1 && contest.saving() < total_saving(best))
        offer(plans_where(best, [&](const BasePlan &it) { return !(it == plan); }));
  }

  if (best.empty())
    dump_refusals(tried.front(), "the function would be no smaller");
  // What was measured is the saving of them all.
  const double estimate = total_saving(best);
  for (BasePlan &plan : best)
    plan.saving *= contest.saving() / estimate;
  return best;
}

void BaseSharer::run() {
  if (dump_file && (dump_flags & TDF_DETAILS))
    dump_groups(flow_, addresses_);
  for (const BasePlan &plan : holds_trials(fn_) ? choose_by_trial() : choose_by_estimate()) {
    const dump_user_location_t location = location_of(plan);
    if (carry_out(flow_, costs_, plan) && remarks_wanted())
      remark_change(location, "rebased",
                    "shared " + plan_text(plan) + ", saving about " +
                        amount_text(plan.saving, costs_));
  }
  if (budget_.exhausted() && !is_trial())
    remark_missed(dump_user_location_t::from_function_decl(fn_->decl), "base-search-past-limit",
                  std::string("stopped looking for bases: more than ") +
                      limit_name(Limit::AddressSteps) + "=" +
                      std::to_string(limit_of(Limit::AddressSteps)) + " steps");
}

} // namespace

void share_bases(function *fn) {
  if (n_basic_blocks_for_fn(fn) == NUM_FIXED_BLOCKS)
    return;
  const AddressCosts costs(optimize_function_for_speed_p(fn));
  if (costs.for_speed() && !forced() && !repeats_an_address(fn, costs))
    return;
  const temporary_volatile_ok allow_volatile(true);
  delete_unreachable_blocks();
  df_analyze();
  loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
  calculate_dominance_info(CDI_DOMINATORS);
  if (costs.for_speed())
    calculate_dominance_info(CDI_POST_DOMINATORS);
  BaseSharer(fn, costs).run();
  free_dominance_info(CDI_POST_DOMINATORS);
  free_dominance_info(CDI_DOMINATORS);
  loop_optimizer_finalize();
}

} // namespace cleave
