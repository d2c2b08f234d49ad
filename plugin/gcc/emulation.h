// What a vector operation costs where the target only emulates it.
//
// x86 names patterns for operations that it does in several instructions, above all before SSE4.1,
// which is what distributions build for. Its hooks tell a plugin nothing of most of these. Other
// targets lack a pattern where they lack the instruction.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// The instructions that CODE takes for each vector of the wider of its result, of TYPE, and its
// first OPERAND.
double vector_instructions(tree_code code, tree type, tree operand);

} // namespace cleave
