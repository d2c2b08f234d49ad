#include "analysis/lift/undefined.h"

#include "analysis/lift/invariants.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

// Whether a statement that uses NAME runs whenever the nest does.
bool is_used_regardless(const Region &region, tree name) {
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, iterator, name) {
    const gimple *user = USE_STMT(use);
    if (is_gimple_debug(user) || is_a<const gphi *>(user))
      continue;
    const BlockInfo *info = region.find(gimple_bb(user));
    if (info ? info->reached : dominated_by_p(CDI_DOMINATORS, region.root->header, gimple_bb(user)))
      return true;
  }
  return false;
}

bool has_undefined_source(tree name) {
  std::vector<tree> pending{name};
  std::set<unsigned> seen;
  while (!pending.empty()) {
    tree value = pending.back();
    pending.pop_back();
    if (TREE_CODE(value) != SSA_NAME || !seen.insert(SSA_NAME_VERSION(value)).second)
      continue;
    if (ssa_undefined_value_p(value, false))
      return true;
    if (auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)))
      for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
        pending.push_back(gimple_phi_arg_def(phi, i));
  }
  return false;
}

} // namespace

bool may_be_undefined(const Region &region, tree name) {
  return ssa_undefined_value_p(name, false) ||
         (has_undefined_source(name) && !is_used_regardless(region, name));
}

MaybeRefusal screen_undefined_values(const Region &region) {
  for (basic_block block : region.blocks)
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      for (tree name : names_used_by(gsi_stmt(it)))
        if (!region.defines(name) && has_undefined_source(name) &&
            !is_used_regardless(region, name)) {
          const std::string spelled = user_name(name);
          return Refusal{"maybe-uninitialized",
                         (spelled.empty() ? "a value" : "'" + spelled + "'") +
                             at_line(gsi_stmt(it)) + " may not have been set before the loop"};
        }
  return std::nullopt;
}

} // namespace cleave
