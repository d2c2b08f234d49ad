// The bytes that the assembler and the linker will make of a function's assembly text.
//
// GCC's own instruction lengths are upper bounds, for the sake of branch ranges. They count no
// compressed RISC-V instruction, miss many 16-bit Thumb-2 ones, and give a Thumb-1 epilogue one
// length whatever it does. A mistake here costs bytes, never correctness.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

using SymbolSet = std::set<std::string, std::less<>>;

bool can_measure_assembly();

// The size of the function in TEXT, with its literals and tables. NEAR holds the symbols that the
// linker reaches from the global pointer.
int assembled_bytes(std::string_view text, const SymbolSet &near);

} // namespace cleave
