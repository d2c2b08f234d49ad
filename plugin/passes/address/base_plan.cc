#include "gcc/gcc.h"

#include "passes/address/base_plan.h"

namespace cleave {

HOST_WIDE_INT difference(HOST_WIDE_INT left, HOST_WIDE_INT right) {
  return trunc_int_for_mode(static_cast<unsigned HOST_WIDE_INT>(left) - right, Pmode);
}

HOST_WIDE_INT distance(const AddressUse &use, HOST_WIDE_INT offset) {
  return difference(use.offset, offset);
}

rtx base_value(const BasePlan &plan) {
  if (!plan.origin)
    return plus_constant(Pmode, plan.group->root, plan.offset);
  return plus_constant(Pmode, plan.origin->name->reg, difference(plan.offset, plan.origin->offset));
}

void propose_address(rtx_insn *insn, const AddressUse &use, rtx address) {
  if (!use.is_access()) {
    const rtx pattern = PATTERN(insn);
    const rtx set = GET_CODE(pattern) == PARALLEL ? XVECEXP(pattern, 0, 0) : pattern;
    validate_change(insn, &PATTERN(insn), gen_rtx_SET(SET_DEST(set), address), true);
  }
  // The copy keeps the mode, volatility, alias set and alignment. The original may be shared.
  for (rtx *memory : use.memory) {
    const rtx moved = shallow_copy_rtx(*memory);
    XEXP(moved, 0) = copy_rtx(address);
    validate_change(insn, memory, moved, true);
  }
}

} // namespace cleave
