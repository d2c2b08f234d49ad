#include "gcc/gcc.h"

#include "passes/address/encoding.h"

namespace cleave {

Encoding encoding() {
#if defined(TARGET_THUMB1)
  return TARGET_THUMB1 ? Encoding::Thumb1 : TARGET_THUMB2 ? Encoding::Thumb2 : Encoding::Fixed;
#elif defined(TARGET_RVC)
  return TARGET_RVC ? Encoding::Compressed : Encoding::Fixed;
#elif defined(TARGET_80387)
  return Encoding::X86;
#else
  return Encoding::Fixed;
#endif
}

bool is_thumb() { return encoding() == Encoding::Thumb1 || encoding() == Encoding::Thumb2; }

bool is_riscv() {
#if defined(TARGET_RVC)
  return true;
#else
  return false;
#endif
}

Reach reach_of([[maybe_unused]] tree declaration) {
#if defined(TARGET_RVC)
  if (flag_pic || !riscv_mrelax || !declaration || !VAR_P(declaration) ||
      TREE_READONLY(declaration) || DECL_THREAD_LOCAL_P(declaration))
    return Reach::Far;
  // targetm.in_small_data_p changes its answer once -fdata-sections has named the section.
  const HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(declaration));
  const bool is_placed = lookup_attribute("section", DECL_ATTRIBUTES(declaration));
  return !is_placed && size > 0 && size <= g_switch_value ? Reach::Near : Reach::Unknown;
#else
  return Reach::Far;
#endif
}

Reach reach_of(const_rtx symbol) {
  // An anchor lies among the objects of its block.
  if (SYMBOL_REF_ANCHOR_P(symbol) && !vec_safe_is_empty(SYMBOL_REF_BLOCK(symbol)->objects))
    symbol = (*SYMBOL_REF_BLOCK(symbol)->objects)[0];
  return reach_of(SYMBOL_REF_DECL(symbol));
}

} // namespace cleave
