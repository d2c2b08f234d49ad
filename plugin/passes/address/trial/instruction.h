// One instruction of assembly text, and its length on the targets that have several.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/trial/assembly.h"

namespace cleave {

struct Instruction {
  std::string_view mnemonic;
  // What commas, spaces and brackets separate: "r0, [r1, #4]" has three, and so has "a0,4(a1)".
  std::vector<std::string_view> operands;
  // The operands as they are written.
  std::string_view text;

  // Empty past the last.
  std::string_view operand(size_t index) const {
    return index < operands.size() ? operands[index] : std::string_view();
  }

  // The value of that operand, if it is a number.
  std::optional<long> number(size_t index) const;

  // Whether it is a number from LEAST to MOST, and a multiple of STEP.
  bool has_number(size_t index, long least, long most, long step = 1) const;

  // Whether the mnemonic is one of NAMES.
  bool is(std::initializer_list<std::string_view> names) const {
    return std::find(names.begin(), names.end(), mnemonic) != names.end();
  }
};

struct InstructionLength {
  int bytes = 0;
  // If there is a label, that length holds only while the label is from NEAREST to FARTHEST bytes
  // after the instruction. Otherwise it is doubled.
  std::string_view label = {};
  int nearest = 0;
  int farthest = 0;
};

// IS_CONDITIONAL says that an IT instruction covers it.
InstructionLength thumb_length(Instruction instruction, bool is_conditional);

InstructionLength riscv_length(const Instruction &instruction, const SymbolSet &near);

} // namespace cleave
