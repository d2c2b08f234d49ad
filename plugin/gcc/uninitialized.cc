#include "gcc/uninitialized.h"

namespace cleave {

void silence_origins(std::vector<tree> work) {
  std::vector<bool> is_seen(num_ssa_names);
  while (!work.empty()) {
    tree name = work.back();
    work.pop_back();
    if (TREE_CODE(name) != SSA_NAME || virtual_operand_p(name) || is_seen[SSA_NAME_VERSION(name)])
      continue;
    is_seen[SSA_NAME_VERSION(name)] = true;
    const auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name));
    for (unsigned i = 0; phi && i < gimple_phi_num_args(phi); ++i) {
      tree argument = gimple_phi_arg_def(phi, i);
      work.push_back(argument);
      if (TREE_CODE(argument) == SSA_NAME && ssa_undefined_value_p(argument))
        for (tree variable : {SSA_NAME_VAR(argument), SSA_NAME_VAR(name)})
          if (variable)
            silence_uninitialized(variable);
    }
  }
}

} // namespace cleave
