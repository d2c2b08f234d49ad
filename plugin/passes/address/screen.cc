#include "gcc/gcc.h"

#include "passes/address/screen.h"

#include "passes/address/statics.h"

namespace cleave {
namespace {

// How many definitions are looked through, one behind the other.
constexpr unsigned deepest_screened = 4;

// The value of an address's variable part, were each register and symbol some fixed, arbitrary
// number. Addresses that are a constant apart have the same signature, however they are spelled.
using Signature = hashval_t;

// What the one instruction that sets REG puts there, or null.
rtx sole_source(const_rtx reg) {
  if (HARD_REGISTER_P(reg) || DF_REG_DEF_COUNT(REGNO(reg)) != 1)
    return nullptr;
  const rtx_insn *insn = DF_REF_INSN(DF_REG_DEF_CHAIN(REGNO(reg)));
  const rtx set = single_set(insn);
  if (!set || !REG_P(SET_DEST(set)))
    return nullptr;
  const rtx note = MEM_P(SET_SRC(set)) ? find_reg_equal_equiv_note(insn) : nullptr;
  return note ? XEXP(note, 0) : SET_SRC(set);
}

// Nothing if X is not address arithmetic.
std::optional<Signature> signature_of(const_rtx x, unsigned depth) {
  const auto operand = [&](int i) { return signature_of(XEXP(x, i), depth).value_or(0); };
  switch (GET_CODE(x)) {
  case CONST_INT:
    return 0;
  case SYMBOL_REF: {
    const const_rtx anchor = merged_anchor(x);
    return htab_hash_string(XSTR(anchor ? anchor : x, 0));
  }
  case REG: {
    const rtx source = depth > 0 ? sole_source(x) : nullptr;
    const std::optional<Signature> inner = source ? signature_of(source, depth - 1) : std::nullopt;
    return inner ? *inner : iterative_hash_hashval_t(REGNO(x), 0);
  }
  case CONST:
  case SUBREG:
  case SIGN_EXTEND:
  case ZERO_EXTEND:
    return signature_of(XEXP(x, 0), depth);
  case LO_SUM:
    return operand(1);
  case PLUS:
    return operand(0) + operand(1);
  case MINUS:
    return operand(0) - operand(1);
  case MULT:
  case ASHIFT:
    if (!CONST_INT_P(XEXP(x, 1)))
      return std::nullopt;
    return GET_CODE(x) == MULT ? operand(0) * static_cast<Signature>(UINTVAL(XEXP(x, 1)))
                               : operand(0) << (UINTVAL(XEXP(x, 1)) % 32);
  default:
    return std::nullopt;
  }
}

class Screen {
public:
  explicit Screen(const AddressCosts &costs) : costs_(costs) {}

  void scan(const rtx_insn *insn) {
    if (const rtx set = single_set(insn); set && GET_MODE(SET_DEST(set)) == Pmode &&
                                          REG_P(SET_DEST(set)) && is_dear_constant(SET_SRC(set)))
      add(SET_SRC(set));
    subrtx_var_iterator::array_type array;
    FOR_EACH_SUBRTX_VAR (part, array, PATTERN(insn), NONCONST)
      if (*part && MEM_P(*part))
        scan_access(insn, *part);
  }

  bool found_repeat() {
    std::sort(computed_.begin(), computed_.end());
    return std::adjacent_find(computed_.begin(), computed_.end()) != computed_.end();
  }

private:
  bool is_dear_constant(rtx source) const {
    return GET_CODE(source) == LO_SUM || (CONSTANT_P(source) && costs_.of_value(source).code > 1);
  }

  void scan_access(const rtx_insn *insn, rtx memory) {
    const rtx address = XEXP(memory, 0);
    if (reg_mentioned_p(frame_pointer_rtx, address) &&
        costs_.of_access(insn, GET_MODE(memory), address) > 0)
      add(address);
    subrtx_iterator::array_type array;
    FOR_EACH_SUBRTX (part, array, address, NONCONST)
      if (*part && REG_P(*part) && bitmap_set_bit(seen_, REGNO(*part)))
        if (const rtx source = sole_source(*part); source && !REG_P(source) && !UNARY_P(source))
          add(GET_CODE(source) == HIGH ? XEXP(source, 0) : source);
  }

  void add(const_rtx value) {
    if (const std::optional<Signature> signature = signature_of(value, deepest_screened))
      computed_.push_back(*signature);
  }

  const AddressCosts &costs_;
  auto_bitmap seen_;
  // Of each address that takes an instruction of its own.
  std::vector<Signature> computed_;
};

} // namespace

bool repeats_an_address(function *fn, const AddressCosts &costs) {
  Screen screen(costs);
  basic_block block = nullptr;
  rtx_insn *insn = nullptr;
  FOR_EACH_BB_FN (block, fn) {
    // What runs more often than the function is in a loop, where no base is used.
    if (block->count > ENTRY_BLOCK_PTR_FOR_FN(fn)->count.apply_scale(2, 1))
      continue;
    FOR_BB_INSNS (block, insn)
      if (NONJUMP_INSN_P(insn))
        screen.scan(insn);
  }
  return screen.found_repeat();
}

} // namespace cleave
