#include "analysis/lift/invariants.h"

#include "analysis/lift/alias.h"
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
  if (!is_gimple_assign(stmt) ||
      (gimple_could_trap_p(stmt) && !region_.find(gimple_bb(stmt))->reached))
    return false;
  for (tree name : names_used_by(stmt))
    if (!known(name, at_first && !gimple_vuse(stmt)) ||
        (gimple_could_trap_p(stmt) && may_be_stale(name)))
      return false;
  return !gimple_vuse(stmt) || loadable(stmt);
}

bool Invariants::loadable(gimple *load) {
  tree type = TREE_TYPE(gimple_assign_lhs(load));
  if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type))
    return false;
  // A store through the same base that may reach it very likely does.
  return std::none_of(region_.stores.begin(), region_.stores.end(), [&](gimple *store) {
    return same_base(reference_of(store), reference_of(load)) &&
           may_overlap(region_, reference_of(store), reference_of(load), true);
  });
}

std::vector<gimple *> Invariants::loads_under(tree value) const {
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
      edge sole = region_.sole_edge(phi);
      pending.push_back(PHI_ARG_DEF_FROM_EDGE(
          phi, sole ? sole : loop_preheader_edge(gimple_bb(phi)->loop_father)));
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
  return std::any_of(region_.stores.begin(), region_.stores.end(), [&](gimple *store) {
    return may_overlap(region_, reference_of(store), reference_of(load), true);
  });
}

bool Invariants::may_be_stale(tree value) const {
  for (gimple *load : loads_under(value))
    for (gimple *store : region_.stores) {
      const BlockInfo *at = region_.find(gimple_bb(store));
      if (!at || at->position > region_.find(gimple_bb(load))->position ||
          !may_overlap(region_, reference_of(store), reference_of(load), true))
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
