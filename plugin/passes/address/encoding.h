// What the pass knows of the target that GCC leaves to the assembler and the linker.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// How the instruction set in use spends its bytes.
enum class Encoding {
  Fixed,      // Four bytes for every instruction.
  Thumb1,     // Two bytes, and eight registers.
  Thumb2,     // Two bytes for low registers and small offsets, otherwise four.
  Compressed, // The same, by the rules of RISC-V's C extension.
  X86,
};

Encoding encoding();
bool is_thumb();
bool is_riscv();

// Whether RISC-V's linker will address a symbol from the global pointer, and delete the instruction
// that loads its upper part. It does for small data, and for what other variables lie close to
// that.
enum class Reach { Far, Unknown, Near };

Reach reach_of(tree declaration);
Reach reach_of(const_rtx symbol);

} // namespace cleave
