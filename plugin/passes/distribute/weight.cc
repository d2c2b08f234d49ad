#include "passes/distribute/weight.h"

#include "analysis/lift/region.h"
#include "analysis/operation.h"
#include "emit/trips.h"

namespace cleave {
namespace {

// Taken for a count that nothing bounds. GCC's own guess, about 8, would let a few branches
// outweigh a level of loops.
constexpr double guessed_trips = 32;

// And for an innermost loop that ends on its data: a search or a loop over bits is soon over.
constexpr double guessed_search_trips = 4;

double ratio(profile_count part, profile_count whole) {
  return part.initialized_p() && whole.nonzero_p() ? part.to_sreal_scale(whole).to_double() : 1;
}

// That a call of the function enters the outermost LOOP.
double chance_of(class loop *loop) {
  return ratio(loop_preheader_edge(loop)->count(), ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

// A loop that prints or allocates is seldom where a program computes.
bool calls_out(const class loop *loop) {
  basic_block *blocks = get_loop_body(loop);
  bool found = false;
  for (unsigned i = 0; i < loop->num_nodes && !found; i++)
    for (auto it = gsi_start_nondebug_bb(blocks[i]); !gsi_end_p(it); gsi_next_nondebug(&it))
      found |= is_gimple_call(gsi_stmt(it)) && gimple_vdef(gsi_stmt(it)) &&
               !gimple_call_internal_p(gsi_stmt(it));
  free(blocks);
  return found;
}

bool ends_on_data(class loop *loop) {
  const gcond *test = counting_test(loop);
  for (edge exit : get_loop_exit_edges(loop))
    if (test_ending(exit->src) != test && !fails(exit))
      return true;
  const auto steps = [&](tree value) {
    return TREE_CODE(value) == SSA_NAME && is_readable(value) &&
           tree_contains_chrecs(analyze_scalar_evolution(loop, value), nullptr);
  };
  return !test || (!steps(gimple_cond_lhs(test)) && !steps(gimple_cond_rhs(test)));
}

} // namespace

Weights::Weights(function *fn) : busiest_(number_of_loops(fn)), entries_(busiest_) {
  if (is_profile_measured())
    return;
  for (class loop *loop = loops_for_fn(fn)->tree_root->inner; loop; loop = loop->next) {
    add(loop, chance_of(loop));
    entered_ += chance_of(loop);
  }
}

double Weights::add(class loop *loop, double entries) {
  const HOST_WIDE_INT latches = get_likely_max_loop_iterations_int(loop);
  const double own =
      entries *
      (latches < 0 ? guessed_trips : std::min(guessed_trips, static_cast<double>(latches) + 1));
  entries_[loop->num] = entries;
  double busiest = own;
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    busiest =
        std::max(busiest, add(inner, own * std::min(1.0, ratio(loop_preheader_edge(inner)->count(),
                                                               loop->header->count))));
  if (!loop->inner && !calls_out(loop))
    most_ =
        std::max(most_, ends_on_data(loop) ? std::min(own, entries * guessed_search_trips) : own);
  return busiest_[loop->num] = busiest;
}

double Weights::dilution(class loop *loop) const {
  const double chance = chance_of(superloop_at_depth(loop, 1));
  return chance > 0 ? std::max(1.0, std::min(1.0, entered_) / chance) : 1;
}

bool Weights::is_repeated(const class loop *loop) const {
  return entries_[loop->num] >= guessed_trips / 4;
}

double Weights::runs(class loop *loop) {
  const profile_count entered = loop_preheader_edge(loop)->count();
  if (entered.ipa().nonzero_p())
    return static_cast<double>(entered.ipa().to_gcov_type());
  return std::max(1.0, ratio(entered, ENTRY_BLOCK_PTR_FOR_FN(cfun)->count));
}

double Weights::share(const class loop *loop) const {
  return most_ > 0 ? std::min(1.0, busiest_[loop->num] / most_) : 1;
}

} // namespace cleave
