#include "passes/distribute/weight.h"

#include "analysis/lift/region.h"
#include "analysis/operation.h"
#include "emit/trips.h"
#include "gcc/blocks.h"

namespace cleave {
namespace {

// Taken for a count that nothing bounds. GCC's own guess, about 8, would let a few branches
// outweigh a level of loops.
constexpr double guessed_trips = 32;

// And for an innermost loop that ends on its data: a search or a loop over bits is soon over.
constexpr double guessed_search_trips = 4;

constexpr unsigned deep_levels = 3;

unsigned deepest_level(const class loop *loop) {
  unsigned level = loop_depth(loop);
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    level = std::max(level, deepest_level(inner));
  return level;
}

double ratio(profile_count part, profile_count whole) {
  return part.initialized_p() && whole.nonzero_p() ? part.to_sreal_scale(whole).to_double() : 1;
}

// That a call of the function enters the outermost LOOP.
double chance_of(class loop *loop) {
  return ratio(loop_preheader_edge(loop)->count(), ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

// A loop that prints or allocates is seldom where a program computes.
bool calls_out(const class loop *loop) {
  for (basic_block block : blocks_of(loop))
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (is_gimple_call(gsi_stmt(it)) && gimple_vdef(gsi_stmt(it)) &&
          !gimple_call_internal_p(gsi_stmt(it)))
        return true;
  return false;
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

// The loops on some path through LOOP within one iteration of those around it, which are left out.
std::vector<const class loop *> loops_on_paths_through(const class loop *loop) {
  std::vector<const class loop *> found{loop};
  for (const bool forward : {true, false}) {
    auto_bitmap seen;
    for (std::vector<basic_block> work{loop->header}; !work.empty();) {
      basic_block block = work.back();
      work.pop_back();
      if (!bitmap_set_bit(seen, block->index))
        continue;
      if (bb_loop_header_p(block) && !flow_loop_nested_p(block->loop_father, loop))
        found.push_back(block->loop_father);
      for (edge it : forward ? block->succs : block->preds)
        if (it->src != it->dest->loop_father->latch || !bb_loop_header_p(it->dest))
          work.push_back(forward ? it->dest : it->src);
    }
  }
  return found;
}

} // namespace

Weights::Weights(function *fn)
    : busiest_(number_of_loops(fn)), computing_(busiest_), entries_(busiest_) {
  if (is_profile_measured())
    return;
  for (class loop *loop = loops_for_fn(fn)->tree_root->inner; loop; loop = loop->next) {
    add(loop, chance_of(loop));
    entered_ += chance_of(loop);
    computing_[0] = std::max(computing_[0], computing_[loop->num]);
  }
}

double Weights::add(class loop *loop, double entries) {
  const HOST_WIDE_INT latches = get_likely_max_loop_iterations_int(loop);
  const double own =
      entries *
      (latches < 0 ? guessed_trips : std::min(guessed_trips, static_cast<double>(latches) + 1));
  entries_[loop->num] = entries;
  double busiest = own;
  double &computing = computing_[loop->num];
  for (class loop *inner = loop->inner; inner; inner = inner->next) {
    const double chance = ratio(loop_preheader_edge(inner)->count(), loop->header->count);
    busiest = std::max(busiest, add(inner, own * std::min(1.0, chance)));
    computing = std::max(computing, computing_[inner->num]);
  }
  if (!loop->inner && !calls_out(loop))
    computing = ends_on_data(loop) ? std::min(own, entries * guessed_search_trips) : own;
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
  double most = 0;
  if (deepest_level(loop) < deep_levels)
    most = computing_[0]; // The whole function's.
  else
    for (const class loop *other : loops_on_paths_through(loop))
      most = std::max(most, computing_[other->num]);
  return most > 0 ? std::min(1.0, busiest_[loop->num] / most) : 1;
}

} // namespace cleave
