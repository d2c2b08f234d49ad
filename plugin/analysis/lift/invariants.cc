#include "analysis/lift/invariants.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"
#include "analysis/lift/live_member.h"
#include "analysis/lift/undefined.h"

namespace cleave {

std::vector<tree> names_used_by(gimple *stmt) {
  std::vector<tree> names;
  ssa_op_iter iterator;
  tree name = NULL_TREE;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, iterator, SSA_OP_USE)
    if (!std::count(names.begin(), names.end(), name))
      names.push_back(name);
  return names;
}

bool Invariants::known(tree value, bool at_first) {
  if (TREE_CODE(value) != SSA_NAME)
    return is_gimple_min_invariant(value);
  if (!region_.defines(value))
    return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) && !may_be_undefined(region_, value);
  gimple *definition = SSA_NAME_DEF_STMT(value);
  if (!region_.find(gimple_bb(definition)))
    return false;
  const auto [answer, fresh] = answers_.try_emplace({SSA_NAME_VERSION(value), at_first}, false);
  if (fresh)
    answer->second = computable(definition, at_first);
  return answer->second;
}

tree Invariants::first_argument(gphi *phi, bool at_first) {
  class loop *loop = gimple_bb(phi)->loop_father;
  if (gimple_bb(phi) == loop->header)
    return at_first ? PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop)) : NULL_TREE;
  edge sole = region_.sole_edge(phi);
  if (!sole)
    return NULL_TREE;
  tree argument = PHI_ARG_DEF_FROM_EDGE(phi, sole);
  return region_.loop_left_by(sole) == none || holds(argument) ? argument : NULL_TREE;
}

bool Invariants::computable(gimple *stmt, bool at_first) {
  if (auto *phi = dyn_cast<gphi *>(stmt)) {
    tree argument = first_argument(phi, at_first);
    return argument && known(argument, at_first);
  }
  if (!is_gimple_assign(stmt) || (must_be_reached(stmt) && !region_.find(gimple_bb(stmt))->reached))
    return false;
  for (tree name : names_used_by(stmt))
    if (!known(name, at_first) || (gimple_could_trap_p(stmt) && may_be_stale(name)))
      return false;
  if (!gimple_vuse(stmt))
    return true;
  tree type = TREE_TYPE(gimple_assign_lhs(stmt));
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && (at_first || !is_stored_to(stmt));
}

bool Invariants::must_be_reached(gimple *load) const {
  return gimple_could_trap_p(load) && !reads_live_member(region_, load);
}

// A store through the same base that may reach LOAD very likely does.
bool Invariants::is_stored_to(gimple *load) const {
  return std::any_of(region_.stores.begin(), region_.stores.end(), [&](gimple *store) {
    return is_access(store) && same_base(reference_of(store), reference_of(load)) &&
           may_conflict(region_, store, load);
  });
}

std::vector<gimple *> Invariants::loads_under(tree value, bool all) const {
  std::vector<gimple *> loads;
  std::vector<tree> pending{value};
  std::set<unsigned> seen;
  while (!pending.empty()) {
    tree name = pending.back();
    pending.pop_back();
    if (!region_.defines(name) || !seen.insert(SSA_NAME_VERSION(name)).second)
      continue;
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (auto *phi = dyn_cast<gphi *>(definition)) {
      const class loop *loop = gimple_bb(phi)->loop_father;
      for (edge incoming : gimple_bb(phi)->preds)
        if (gimple_bb(phi) == loop->header ? all || incoming->src != loop->latch
                                           : region_.edge_paths.count(incoming))
          pending.push_back(PHI_ARG_DEF_FROM_EDGE(phi, incoming));
      continue;
    }
    if (gimple_vuse(definition))
      loads.push_back(definition);
    for (tree used : names_used_by(definition))
      pending.push_back(used);
  }
  return loads;
}

bool Invariants::exposed(gimple *load) const {
  return std::any_of(region_.stores.begin(), region_.stores.end(),
                     [&](gimple *store) { return may_conflict(region_, store, load); });
}

bool Invariants::may_be_stale(tree value) const {
  for (gimple *load : loads_under(value))
    for (gimple *store : region_.stores) {
      const BlockInfo *at = region_.find(gimple_bb(store));
      if (!at || at->position > region_.find(gimple_bb(load))->position ||
          !may_conflict(region_, store, load))
        continue;
      if (gimple_bb(store) != gimple_bb(load))
        return true;
      for (gimple_stmt_iterator it = gsi_for_stmt(store); !gsi_end_p(it); gsi_next(&it))
        if (gsi_stmt(it) == load)
          return true;
    }
  return false;
}

} // namespace cleave
