#include "gcc/gcc.h"

#include "passes/address/hoisting.h"

#include "gcc/options.h"
#include "model/result.h"
#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

// The function that is to go without invariant motion.
int exempt_function = -1;

void override_gate(void *runs, void *) {
  if (cfun && cfun->funcdef_no == exempt_function && current_pass->name &&
      strcmp(current_pass->name, invariant_motion) == 0)
    *static_cast<bool *>(runs) = false;
}

void exempt(const function *fn) {
  if (exempt_function < 0)
    register_callback("cleave", PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
  exempt_function = fn->funcdef_no;
}

bool loads_constant(const rtx_insn *insn) {
  const rtx set = single_set(insn);
  return set && REG_P(SET_DEST(set)) && !HARD_REGISTER_P(SET_DEST(set)) &&
         function_invariant_p(avoid_constant_pool_reference(SET_SRC(set)));
}

// An instruction that loads a constant in a loop, if some loop also makes a call. Without a call,
// a hoisted constant seldom costs bytes, and is a larger share of the loop's time.
const rtx_insn *constant_in_loop(function *fn) {
  const rtx_insn *constant = nullptr;
  bool has_call = false;
  basic_block block = nullptr;
  const rtx_insn *insn = nullptr;
  FOR_EACH_BB_FN (block, fn) {
    if (bb_loop_depth(block) == 0)
      continue;
    FOR_BB_INSNS (block, insn) {
      has_call |= CALL_P(insn);
      if (!constant && NONJUMP_INSN_P(insn) && loads_constant(insn))
        constant = insn;
    }
  }
  return has_call ? constant : nullptr;
}

} // namespace

void weigh_hoisting(function *fn) {
  if (!flag_move_loop_invariants || !holds_trials(fn))
    return;
  const rtx_insn *constant = constant_in_loop(fn);
  if (!constant)
    return;
  Contest contest(fn);
  if (!contest.next_wins() || !claim_change())
    return;
  exempt(fn);
  remark_change(constant, "invariants-kept",
                "kept the function's invariants in their loops, saving about " +
                    counted(contest.saving(), "byte"));
}

} // namespace cleave
