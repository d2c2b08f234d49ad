#include "gcc/gcc.h"

#include "passes/address/base_rewrite.h"

#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

// Whether SEQUENCE can go anywhere. It must leave the flags and all other hard registers alone.
bool is_self_contained(rtx_insn *sequence) {
  for (rtx_insn *insn = sequence; insn; insn = NEXT_INSN(insn)) {
    if (!NONJUMP_INSN_P(insn) || recog_memoized(insn) < 0)
      return false;
    HARD_REG_SET written;
    find_all_hard_reg_sets(insn, &written, true);
    if (!hard_reg_set_empty_p(written))
      return false;
  }
  return true;
}

template <typename Emitter> rtx_insn *self_contained_sequence(const Emitter &emit) {
  start_sequence();
  emit();
  rtx_insn *sequence = get_insns();
  end_sequence();
  return is_self_contained(sequence) ? sequence : nullptr;
}

// Instructions that set BASE to VALUE, or null.
rtx_insn *compute_base(rtx base, rtx value) {
  rtx_insn *sequence = nullptr;
  // A target's usual addition may clobber the flags where its address arithmetic does not.
  if (!CONSTANT_P(value))
    sequence = self_contained_sequence([&] { emit_insn(gen_rtx_SET(base, copy_rtx(value))); });
  if (!sequence)
    sequence = self_contained_sequence([&] {
      const rtx result = force_operand(copy_rtx(value), base);
      if (result != base)
        emit_move_insn(base, result);
    });
  if (sequence)
    unshare_all_rtl_in_chain(sequence);
  return sequence;
}

// Whether GCC would undo PLAN after register allocation. It then moves `base = register + constant`
// into the accesses that follow in the block, unless the target says that they would cost more, and
// most targets say nothing of short encodings.
bool would_be_undone(const AddressFlow &flow, const AddressCosts &costs, const BasePlan &plan,
                     rtx value) {
  return !CONSTANT_P(value) && std::any_of(plan.uses.begin(), plan.uses.end(), [&](auto *use) {
    if (!use->is_access() || flow.block(use->point) != flow.block(plan.place))
      return false;
    const machine_mode mode = GET_MODE(*use->memory[0]);
    const rtx kept = plus_constant(Pmode, costs.some_register(), distance(*use, plan.offset));
    const rtx undone = plus_constant(Pmode, value, distance(*use, plan.offset));
    const rtx_insn *insn = flow.insn(use->point);
    return memory_address_p(mode, undone) &&
           costs.of_access(insn, mode, undone) > costs.of_access(insn, mode, kept) &&
           address_cost(undone, mode, ADDR_SPACE_GENERIC, costs.for_speed()) <=
               address_cost(kept, mode, ADDR_SPACE_GENERIC, costs.for_speed());
  });
}

// asm("" : "+r"(BASE)). It is not volatile and GCC gives it no length.
rtx disguise(rtx base) {
  const rtx constraint = gen_rtx_ASM_INPUT_loc(Pmode, "0", UNKNOWN_LOCATION);
  return gen_rtx_SET(base, gen_rtx_ASM_OPERANDS(Pmode, "", "=r", 0, gen_rtvec(1, base),
                                                gen_rtvec(1, constraint), rtvec_alloc(0),
                                                UNKNOWN_LOCATION));
}

void insert_base(const AddressFlow &flow, Point place, rtx_insn *sequence, rtx base, rtx value,
                 bool hidden) {
  rtx_insn *last = nullptr;
  if (rtx_insn *next = flow.insn(place)) {
    // An earlier plan may have deleted the instruction, which leaves a note in its place.
    last = emit_insn_before_setloc(sequence, next,
                                   INSN_P(next) ? INSN_LOCATION(next) : UNKNOWN_LOCATION);
  } else {
    last = emit_insn_after_noloc(sequence, BB_END(flow.block(place)), flow.block(place));
  }
  if (hidden)
    emit_insn_after(disguise(base), last);
  else if (function_invariant_p(value)) // The allocator can then recompute it rather than spill it.
    set_dst_reg_note(last, REG_EQUAL, copy_rtx(value), base);
}

// Deletes the instruction that sets NAME. Variables that lived there are described by its source.
void delete_definition(AddressFlow &flow, const Name &name) {
  const unsigned regno = REGNO(name.reg);
  for (df_ref use = DF_REG_USE_CHAIN(regno); use; use = DF_REF_NEXT_REG(use))
    if (DF_REF_IS_ARTIFICIAL(use) || !DEBUG_INSN_P(DF_REF_INSN(use)))
      return;
  const bool is_stable = std::all_of(name.operands.begin(), name.operands.end(),
                                     [](const Name *operand) { return operand->is_only_value; });
  while (df_ref use = DF_REG_USE_CHAIN(regno)) {
    rtx_insn *insn = DF_REF_INSN(use);
    rtx &location = INSN_VAR_LOCATION_LOC(insn);
    location = is_stable ? simplify_replace_rtx(location, name.reg, name.source)
                         : gen_rtx_UNKNOWN_VAR_LOC();
    df_insn_rescan(insn);
  }
  remove_reg_equal_equiv_notes_for_regno(regno);
  set_insn_deleted(flow.insn(name.definition()));
}

} // namespace

bool carry_out(AddressFlow &flow, const AddressCosts &costs, const BasePlan &plan) {
  const rtx value = base_value(plan);
  const rtx base = plan.reuses_origin() ? value : gen_reg_rtx(Pmode);
  rtx_insn *sequence = plan.reuses_origin() ? nullptr : compute_base(base, value);
  if (!plan.reuses_origin() && !sequence)
    return false;
  const bool hidden = sequence && would_be_undone(flow, costs, plan, value);

  for (const AddressUse *use : plan.uses)
    propose_address(flow.insn(use->point), *use,
                    plus_constant(Pmode, base, distance(*use, plan.offset)));
  if (!verify_changes(0) || !claim_change()) {
    cancel_changes(0);
    return false;
  }
  confirm_change_group();
  if (sequence)
    insert_base(flow, plan.place, sequence, base, value, hidden);
  for (const Name *name : plan.dead)
    delete_definition(flow, *name);
  return true;
}

} // namespace cleave
