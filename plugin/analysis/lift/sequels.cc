#include "analysis/lift/sequels.h"

#include "analysis/lift/screen.h"

namespace cleave {
namespace {

// Extends WAY until it enters a loop inside PARENT. Nothing else may join it, so that the region
// has one entry.
bool find_way(std::vector<edge> &way, const class loop *parent) {
  constexpr std::size_t most_blocks = 6;
  basic_block block = way.back()->dest;
  if (block == block->loop_father->header)
    return loop_outer(block->loop_father) == parent && way.size() > 1;
  if (block->loop_father != parent || !single_pred_p(block) || way.size() > most_blocks ||
      block == EXIT_BLOCK_PTR_FOR_FN(cfun) || !(single_succ_p(block) || test_ending(block)))
    return false;
  for (edge out : block->succs) {
    way.push_back(out);
    if (find_way(way, parent))
      return true;
    way.pop_back();
  }
  return false;
}

bool may_be_lifted(class loop *loop) {
  Region region;
  region.root = loop;
  return static_cast<bool>(screen(region, false));
}

std::optional<Sequel> sequel_of(class loop *loop) {
  std::vector<edge> way{single_exit(loop)};
  if (!way[0] || !find_way(way, loop_outer(loop)))
    return std::nullopt;
  class loop *next = way.back()->dest->loop_father;
  if (next == loop || !may_be_lifted(loop) || !may_be_lifted(next))
    return std::nullopt;
  tree latches = number_of_latch_executions(loop);
  if (latches == chrec_dont_know || !single_exit(next) ||
      !operand_equal_p(latches, number_of_latch_executions(next), 0))
    return std::nullopt;
  return Sequel{next, std::move(way)};
}

bool is_used_outside(const Region &region, tree name) {
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, iterator, name)
    if (!is_gimple_debug(USE_STMT(use)) && !region.contains(gimple_bb(USE_STMT(use))))
      return true;
  return false;
}

} // namespace

std::vector<std::pair<class loop *, std::vector<Sequel>>>
runs_among(const std::vector<class loop *> &loops) {
  constexpr std::size_t most_sequels = 7;
  std::map<class loop *, Sequel> next;
  std::set<class loop *> followers;
  for (class loop *loop : loops)
    if (std::optional<Sequel> sequel = sequel_of(loop);
        sequel && std::count(loops.begin(), loops.end(), sequel->loop)) {
      followers.insert(sequel->loop);
      next[loop] = std::move(*sequel);
    }
  std::vector<std::pair<class loop *, std::vector<Sequel>>> runs;
  for (class loop *loop : loops) {
    if (followers.count(loop))
      continue;
    while (next.count(loop)) {
      std::vector<Sequel> &sequels = runs.emplace_back(loop, std::vector<Sequel>()).second;
      for (; next.count(loop) && sequels.size() < most_sequels; loop = sequels.back().loop)
        sequels.push_back(next[loop]);
      loop = next.count(loop) ? next[loop].loop : loop;
    }
  }
  return runs;
}

std::vector<tree> names_from_between(const Region &region) {
  std::vector<tree> names;
  const auto note = [&](tree name) {
    if (name && TREE_CODE(name) == SSA_NAME && !virtual_operand_p(name) &&
        is_used_outside(region, name))
      names.push_back(name);
  };
  for (basic_block block : region.blocks) {
    if (region.find(block)->loop != none)
      continue;
    for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
      note(gimple_phi_result(it.phi()));
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      note(gimple_get_lhs(gsi_stmt(it)));
  }
  return names;
}

} // namespace cleave
