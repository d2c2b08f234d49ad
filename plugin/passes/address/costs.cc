#include "gcc/gcc.h"

#include "passes/address/costs.h"

#include "passes/address/encoding.h"

namespace cleave {
namespace {

// Whether CONSTANT, which would take INSTRUCTIONS to build, is loaded from beside the code.
bool is_literal([[maybe_unused]] rtx constant, [[maybe_unused]] int instructions) {
#if defined(TARGET_THUMB1)
  if (TARGET_USE_MOVT || arm_disable_literal_pool)
    return false;
  return !CONST_INT_P(constant) || instructions > (TARGET_THUMB1 ? 2 : 1);
#else
  return false;
#endif
}

// The bytes of displacement and index that ADDRESS adds to an x86 instruction.
int x86_address_bytes([[maybe_unused]] rtx address) {
#if defined(TARGET_80387)
  if (memory_address_p(QImode, address))
    return memory_address_length(address, true);
#endif
  return 1;
}

int x86_constant_bytes(rtx constant) {
  if (!CONST_INT_P(constant))
    return flag_pic && UNITS_PER_WORD == 8 ? 7 : 5;
  if (UNITS_PER_WORD == 4 || UINTVAL(constant) <= UINT32_MAX)
    return constant == const0_rtx ? 2 : 5;
  return IN_RANGE(INTVAL(constant), INT32_MIN, 0) ? 7 : 10;
}

// Whether the linker will delete the instruction that loads the upper part of ADDRESS.
bool is_small_data(rtx address) {
  rtx symbol = nullptr;
  rtx offset = nullptr;
  split_const(address, &symbol, &offset);
  return SYMBOL_REF_P(symbol) && reach_of(symbol) == Reach::Near;
}

int instructions_for(rtx source) {
  return std::max(1, set_src_cost(source, Pmode, false) / COSTS_N_INSNS(1));
}

// Whether RISC-V loads the upper part of VALUE, or all of a small one, in two bytes.
bool is_compressed_constant(HOST_WIDE_INT value) {
  const HOST_WIDE_INT upper = value / 4096 + value % 4096 / 2048;
  return IN_RANGE(value, -32, 31) || (upper != 0 && IN_RANGE(upper, -32, 31));
}

// Whether OFFSET is one of the first COUNT multiples of STEP.
bool is_scaled(HOST_WIDE_INT offset, HOST_WIDE_INT step, HOST_WIDE_INT count) {
  return offset >= 0 && offset % step == 0 && offset / step < count;
}

// Whether INSN has a 16-bit form that accesses MODE at OFFSET from BASE.
bool has_short_form(const rtx_insn *insn, machine_mode mode, rtx base, HOST_WIDE_INT offset) {
  const rtx set = single_set(insn);
  if (!set || !REG_P(base) || !SCALAR_INT_MODE_P(mode))
    return false;
  const int width = GET_MODE_SIZE(as_a<scalar_int_mode>(mode));
  if (width > UNITS_PER_WORD)
    return false;
  const bool on_stack = base == stack_pointer_rtx;
  if (encoding() == Encoding::Compressed)
    return width >= 4 && (on_stack ? is_scaled(offset, width, 64)
                                   : SET_SRC(set) != const0_rtx && is_scaled(offset, width, 32));
  if (GET_CODE(SET_SRC(set)) == SIGN_EXTEND)
    return false;
  return on_stack ? width == 4 && is_scaled(offset, 4, 256) : is_scaled(offset, width, 32);
}

// ADDRESS as a base and an offset. A place in the frame is given as it is likely to be once the
// frame has been laid out.
std::pair<rtx, HOST_WIDE_INT> split_address(rtx address) {
  const bool has_offset = GET_CODE(address) == PLUS && CONST_INT_P(XEXP(address, 1));
  const rtx base = has_offset ? XEXP(address, 0) : address;
  const HOST_WIDE_INT offset = has_offset ? INTVAL(XEXP(address, 1)) : 0;
  if (base != frame_pointer_rtx)
    return {base, offset};
  HOST_WIDE_INT below = constant_lower_bound(crtl->outgoing_args_size);
  if (FRAME_GROWS_DOWNWARD)
    below += ROUND_UP(constant_lower_bound(get_frame_size()), UNITS_PER_WORD);
  return {stack_pointer_rtx,
          trunc_int_for_mode(static_cast<unsigned HOST_WIDE_INT>(offset) + below, Pmode)};
}

} // namespace

rtx AddressCosts::trial_sum(rtx base, HOST_WIDE_INT offset) const {
  rtx &sum = sums_[{base, offset}];
  if (!sum)
    sum = plus_constant(Pmode, base, offset);
  return sum;
}

// The bytes that add ADDEND to BASE, giving another register; 0 if it takes a separate constant.
double AddressCosts::immediate_addition_bytes(rtx base, HOST_WIDE_INT addend) const {
  const bool on_stack = base == stack_pointer_rtx;
  if (encoding() == Encoding::X86)
    return (UNITS_PER_WORD == 8 ? 3 : 2) + x86_address_bytes(trial_sum(base, addend));
  if (encoding() != Encoding::Fixed && (addend == 0 || (on_stack && is_scaled(addend, 4, 256))))
    return 2;
  if (is_thumb() && !on_stack && IN_RANGE(addend, -7, 7))
    return 2;
  if (encoding() == Encoding::Thumb1)
    return IN_RANGE(addend, on_stack ? 0 : -255, on_stack ? 1020 : 255) ? 4 : 0;
  const rtx sum = gen_rtx_PLUS(Pmode, base, gen_int_mode(addend, Pmode));
  return instructions_for(sum) == 1 ? 4 : 0;
}

AddressCosts::AddressCosts(bool for_speed)
    : for_speed_(for_speed), some_register_(gen_raw_REG(Pmode, LAST_VIRTUAL_REGISTER + 1)) {
  const reg_class bases = base_reg_class(QImode, ADDR_SPACE_GENERIC, PLUS, CONST_INT);
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++) {
    if (fixed_regs[regno] || !TEST_HARD_REG_BIT(reg_class_contents[bases], regno))
      continue;
    (crtl->abi->clobbers_full_reg_p(regno) ? scratch_registers_ : saved_registers_)++;
  }
  // Only these have short encodings, so the others hardly make a base worth having.
  if (encoding() == Encoding::Thumb2 || encoding() == Encoding::Compressed)
    scratch_registers_ = std::min(scratch_registers_, is_thumb() ? 4 : 8);
  if (encoding() == Encoding::Thumb2)
    saved_registers_ = std::min(saved_registers_, 4);
}

const char *AddressCosts::what_target_lacks() {
  if (UNITS_PER_WORD < 4)
    return "the target's registers are narrower than 32 bits";
  return targetm.lra_p() ? nullptr : "the target does not use the LRA register allocator";
}

Price AddressCosts::of_constant(rtx constant) const {
  if (GET_CODE(constant) == HIGH && is_small_data(XEXP(constant, 0)))
    return {};
  if (is_small_data(constant))
    return {for_speed_ ? 1.0 : 4.0, 0};
  const int instructions = GET_CODE(constant) == HIGH ? 1 : instructions_for(constant);
  if (is_literal(constant, instructions))
    return for_speed_ ? Price{1, 0} : Price{is_thumb() ? 2.0 : 4.0, 4};
  if (for_speed_)
    return {encoding() == Encoding::X86 ? 1.0 : instructions, 0};
  const bool is_number = CONST_INT_P(constant);
  switch (encoding()) {
  case Encoding::X86:
    return {static_cast<double>(x86_constant_bytes(constant)), 0};
  case Encoding::Thumb1:
    return {2.0 * instructions, 0};
  case Encoding::Thumb2:
    return {is_number && UINTVAL(constant) < 256 ? 2.0 : 4.0 * instructions, 0};
  case Encoding::Compressed:
    return {4.0 * instructions - (is_number && is_compressed_constant(INTVAL(constant)) ? 2 : 0),
            0};
  case Encoding::Fixed:
    break;
  }
  return {4.0 * instructions, 0};
}

Price AddressCosts::of_addition(rtx base, HOST_WIDE_INT addend) const {
  if (const double bytes = immediate_addition_bytes(base, addend); bytes > 0)
    return {!for_speed_ ? bytes : encoding() == Encoding::Thumb1 ? bytes / 2 : 1, 0};
  Price price = of_constant(gen_int_mode(addend, Pmode));
  price.code += for_speed_ ? 1 : encoding() == Encoding::Fixed ? 4 : 2;
  return price;
}

double AddressCosts::of_operation(rtx source) const {
  if (for_speed_)
    return 1;
  switch (encoding()) {
  case Encoding::X86:
    return GET_CODE(source) == PLUS && REG_P(XEXP(source, 0)) && REG_P(XEXP(source, 1))
               ? 3
               : 3 + (BINARY_P(source) ? x86_address_bytes(source) : 0);
  case Encoding::Thumb1:
    return 2;
  case Encoding::Thumb2:
    return GET_CODE(source) == MULT || (BINARY_P(source) && !REG_P(XEXP(source, 0))) ? 4 : 2;
  case Encoding::Compressed:
    return GET_CODE(source) == PLUS ? 2 : GET_CODE(source) == ASHIFT ? 3 : 4;
  case Encoding::Fixed:
    break;
  }
  return 4;
}

Price AddressCosts::of_value(rtx source) const {
  if (CONSTANT_P(source))
    return of_constant(source);
  const auto [base, offset] = split_address(source);
  return REG_P(base) ? of_addition(base, offset) : Price{of_operation(source), 0};
}

double AddressCosts::of_access(const rtx_insn *insn, machine_mode mode, rtx address) const {
  const auto [base, offset] = split_address(address);
  if (base == stack_pointer_rtx) {
    address = trial_sum(base, offset);
    if (!memory_address_p(mode, address))
      return of_addition(base, offset).code;
  }
  if (for_speed_ || encoding() == Encoding::Fixed || encoding() == Encoding::Thumb1)
    return 0;
  if (encoding() == Encoding::X86)
    return x86_address_bytes(address);
  const bool adds_registers =
      GET_CODE(address) == PLUS && REG_P(XEXP(address, 0)) && REG_P(XEXP(address, 1));
  return adds_registers || has_short_form(insn, mode, base, offset) ? 0 : 2;
}

double AddressCosts::of_saving_registers(RegisterDemand peak, bool makes_calls) const {
  const int saved =
      std::clamp(std::max(peak.across_calls, peak.live - scratch_registers_), 0, saved_registers_);
  if (for_speed_)
    return 2 * saved;
  switch (encoding()) {
  case Encoding::Thumb1:
  case Encoding::Thumb2:
    // One instruction pushes them all, and the one that pops them also returns.
    return saved > 0 && !makes_calls ? 2 : 0;
  case Encoding::X86:
    // The registers after the first two need a prefix.
    return 2 * saved + 2 * std::max(saved - 2, 0);
  case Encoding::Compressed:
    return 4 * saved;
  case Encoding::Fixed:
    break;
  }
  return 6 * saved;
}

double AddressCosts::of_crowding(RegisterDemand demand, size_t uses, bool invariant) const {
  // A saved register costs time even if the function has it already, since GCC saves registers only
  // on the paths that need them. One is left over for the scheduler.
  if (for_speed_)
    return demand.live < scratch_registers_ ? 0 : 2;
  const int excess = std::max(demand.live - scratch_registers_ - saved_registers_,
                              demand.across_calls - saved_registers_);
  if (excess <= 0)
    return 0;
  // Thumb has high registers to fall back on. Elsewhere something goes to the stack, and is loaded
  // about as often as the base is used.
  if (is_thumb())
    return 4;
  return (4 + 2 * excess + 2 * static_cast<double>(uses)) * (invariant ? 1 : 1.5);
}

double AddressCosts::risk_of_long_encodings(RegisterDemand demand) const {
  // Of the registers that a call preserves, RISC-V compresses only two.
  return encoding() == Encoding::Compressed && demand.across_calls > 2 ? 1 : 0;
}

} // namespace cleave
