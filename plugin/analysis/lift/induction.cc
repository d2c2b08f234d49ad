#include "analysis/lift/induction.h"

#include "analysis/operation.h"
#include "gcc/integers.h"

namespace cleave {

std::optional<Displacement> displacement_of(tree value) {
  if (TREE_CODE(value) != SSA_NAME)
    return std::nullopt;
  Displacement found{value, 0};
  while (const std::optional<Operation> operation = read_operation(found.origin)) {
    const std::optional<Integer> added = operation->constant_added();
    if (!added || TREE_CODE(operation->first()) != SSA_NAME ||
        TYPE_PRECISION(TREE_TYPE(operation->first())) != TYPE_PRECISION(operation->type))
      break;
    found = {operation->first(), found.amount + *added};
  }
  return found;
}

tree step_of(gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  tree name = gimple_phi_result(phi);
  if (!is_readable(name))
    return NULL_TREE;
  tree evolution = analyze_scalar_evolution(loop, name);
  if (TREE_CODE(evolution) == POLYNOMIAL_CHREC && get_chrec_loop(evolution) == loop)
    return TYPE_PRECISION(TREE_TYPE(CHREC_RIGHT(evolution))) == TYPE_PRECISION(TREE_TYPE(name))
               ? CHREC_RIGHT(evolution)
               : NULL_TREE;
  // GCC does not follow a counter through an addition that is checked for overflow.
  const std::optional<Displacement> next =
      displacement_of(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)));
  return next && next->origin == name && INTEGRAL_TYPE_P(TREE_TYPE(name))
             ? constant(TREE_TYPE(name), next->amount)
             : NULL_TREE;
}

bool settles(const gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  tree name = gimple_phi_result(phi);
  return POINTER_TYPE_P(TREE_TYPE(name)) && is_readable(name) &&
         expr_invariant_in_loop_p(loop, PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)));
}

std::optional<unsigned> trailing_distance(gphi *phi) {
  constexpr unsigned farthest = 4;
  class loop *loop = gimple_bb(phi)->loop_father;
  for (unsigned distance = 0; distance <= farthest; distance++) {
    tree name = gimple_phi_result(phi);
    if (!is_readable(name))
      break;
    if (TREE_CODE(analyze_scalar_evolution(loop, name)) == POLYNOMIAL_CHREC)
      return distance ? std::optional(distance) : std::nullopt;
    tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
    phi = TREE_CODE(next) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(next)) : nullptr;
    if (!phi || gimple_bb(phi) != loop->header)
      break;
  }
  return std::nullopt;
}

} // namespace cleave
