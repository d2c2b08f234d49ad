// Which Thumb instructions have a 16-bit encoding. Those of Thumb-1 are among them.
#include "gcc/gcc.h"

#include "passes/address/trial/instruction.h"

namespace cleave {
namespace {

bool is_low(std::string_view name) {
  return name.size() == 2 && name[0] == 'r' && name[1] >= '0' && name[1] <= '7';
}

// Whether every operand is a low register, or ALLOWED.
bool has_low_operands(const Instruction &instruction, std::string_view allowed = {}) {
  return std::all_of(instruction.operands.begin(), instruction.operands.end(),
                     [&](std::string_view name) { return is_low(name) || name == allowed; });
}

bool is_narrow_access(const Instruction &access) {
  const bool writes_back = access.text.find('!') != std::string_view::npos ||
                           access.text.find("],") != std::string_view::npos;
  if (writes_back || access.operands.size() > 3 || !is_low(access.operand(0)))
    return false;
  if (access.operands.size() == 3 && has_low_operands(access))
    return true;
  if (access.is({"ldrsb", "ldrsh"}))
    return false;
  const int width = access.is({"ldr", "str"}) ? 4 : access.is({"ldrh", "strh"}) ? 2 : 1;
  const bool on_stack = access.operand(1) == "sp" && width == 4;
  return (on_stack || is_low(access.operand(1))) &&
         (access.operands.size() == 2 ||
          access.has_number(2, 0, on_stack ? 1020 : 31 * width, width));
}

// The forms that set the flags outside an IT block, and leave them alone inside one. OPERATION has
// three operands unless it is unary, and no S in its mnemonic.
bool is_narrow_arithmetic(const Instruction &operation) {
  if (operation.operands.size() > 3 || !is_low(operation.operand(0)))
    return false;
  const bool all_low = has_low_operands(operation);
  if (operation.is({"mov", "mvn", "neg"}))
    return all_low || (operation.is({"mov"}) && operation.has_number(1, 0, 255));
  const bool in_place = operation.operand(0) == operation.operand(1);
  if (!is_low(operation.operand(1)))
    return false;
  if (operation.is({"add", "sub"}))
    return all_low || operation.has_number(2, 0, in_place ? 255 : 7);
  if (operation.is({"lsl", "lsr", "asr"}))
    return all_low ? in_place : operation.has_number(2, 0, 32);
  if (operation.is({"rsb"}))
    return operation.has_number(2, 0, 0);
  if (operation.is({"and", "eor", "orr", "adc", "mul"}))
    return all_low && (in_place || operation.operand(0) == operation.operand(2));
  return operation.is({"bic", "sbc", "ror"}) && all_low && in_place;
}

// The additions that never set the flags: those of any two registers, and those to the stack
// pointer.
bool is_narrow_addition(const Instruction &sum) {
  const std::string_view result = sum.operand(0);
  if (sum.operands.size() != 3)
    return false;
  if (!sum.number(2))
    return sum.is({"add"}) && (result == sum.operand(1) || result == sum.operand(2));
  if (sum.operand(1) != "sp")
    return false;
  return result == "sp" ? sum.has_number(2, 0, 508, 4)
                        : sum.is({"add"}) && is_low(result) && sum.has_number(2, 0, 1020, 4);
}

bool is_narrow_operation(Instruction operation, bool is_conditional) {
  const bool sets_flags = operation.mnemonic.size() == 4 && operation.mnemonic.back() == 's';
  operation.mnemonic.remove_suffix(sets_flags);
  if (operation.operands.size() == 2 && !operation.is({"mov", "mvn", "neg"}))
    operation.operands.insert(operation.operands.begin(), operation.operand(0));
  if (sets_flags != is_conditional && is_narrow_arithmetic(operation))
    return true;
  if (sets_flags)
    return false;
  if (operation.is({"mov"}))
    return operation.operands.size() == 2 && operation.operand(1).front() != '#';
  return operation.is({"add", "sub"}) && is_narrow_addition(operation);
}

bool is_narrow(const Instruction &instruction, bool is_conditional) {
  if (instruction.is({"bx", "blx", "cbz", "cbnz", "nop", "bkpt", "svc", "udf", "wfi", "wfe", "sev",
                      "yield", "cpsid", "cpsie"}))
    return true;
  if (instruction.is({"ldr", "ldrh", "ldrb", "ldrsh", "ldrsb", "str", "strh", "strb"}))
    return is_narrow_access(instruction);
  if (instruction.is({"push", "pop"}))
    return has_low_operands(instruction, instruction.is({"push"}) ? "lr" : "pc");
  if (instruction.is({"ldm", "ldmia", "stm", "stmia"}))
    return has_low_operands(instruction) &&
           (instruction.text.find('!') != std::string_view::npos ||
            (instruction.is({"ldm", "ldmia"}) &&
             std::count(instruction.operands.begin(), instruction.operands.end(),
                        instruction.operand(0)) > 1));
  if (instruction.is({"cmp"}))
    return instruction.operands.size() == 2 &&
           (!instruction.number(1) ||
            (is_low(instruction.operand(0)) && instruction.has_number(1, 0, 255)));
  if (instruction.is({"cmn", "tst", "uxtb", "uxth", "sxtb", "sxth", "rev", "rev16", "revsh"}))
    return has_low_operands(instruction);
  return is_narrow_operation(instruction, is_conditional);
}

} // namespace

InstructionLength thumb_length(Instruction instruction, bool is_conditional) {
  if (is_conditional && instruction.mnemonic.size() > 2)
    instruction.mnemonic.remove_suffix(2);
  // An offset counts from four bytes after the instruction.
  if (instruction.is({"b"}))
    return {2, instruction.operand(0), -2044, 2050};
  if (instruction.is({"beq", "bne", "bcs", "bcc", "bhs", "blo", "bmi", "bpl", "bvs", "bvc", "bhi",
                      "bls", "bge", "blt", "bgt", "ble"}))
    return {2, instruction.operand(0), -252, 258};
  if (instruction.is({"ldr", "adr"}) && is_low(instruction.operand(0)) &&
      instruction.text.find('[') == std::string_view::npos)
    return {2, instruction.operand(1), 0, 1022};
  return {is_narrow(instruction, is_conditional) ? 2 : 4};
}

} // namespace cleave
