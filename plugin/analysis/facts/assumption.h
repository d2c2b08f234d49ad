// The condition of an [[assume]] that GCC has moved to a function of its own.
//
//   [[assume(i < n && n <= cap)]];     =>     .ASSUME (f._assume.0, i, n, cap);
//
// The function's body is read back into conditions on the call's arguments.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/names.h"

namespace cleave::facts {

// All the comparisons of one of these hold. Their operands are expressions, not GIMPLE values.
using Alternatives = std::vector<std::vector<Comparison>>;

// Names the first input of an empty asm whose two inputs are equal; see passes/fold/sizes.h.
constexpr const char *size_note_name = "cleave_size";
bool is_size_note(const gimple *statement);

// What follows from STATEMENT if it is such an assumption or note. A part of the condition that
// reads memory or calls a function is left out, which only weakens it.
std::optional<Alternatives> assumption_in(const gimple *statement);

} // namespace cleave::facts
