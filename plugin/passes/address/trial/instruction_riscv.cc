// Which RISC-V instructions the C extension compresses, and what the linker relaxes.
#include "gcc/gcc.h"

#include "passes/address/trial/instruction.h"

#include "passes/address/encoding.h"

namespace cleave {
namespace {

// Whether NAME is one of the eight registers that every compressed instruction can name.
bool is_popular(std::string_view name) {
  if (!name.empty() && name.front() == 'f')
    name.remove_prefix(1);
  return name == "s0" || name == "s1" ||
         (name.size() == 2 && name[0] == 'a' && name[1] >= '0' && name[1] <= '5');
}

// The width of the load or store ACCESS, if it has a compressed form; otherwise zero.
int compressible_width(const Instruction &access) {
  if (access.is({"lw", "sw"}) || (access.is({"flw", "fsw"}) && UNITS_PER_WORD == 4))
    return 4;
  return access.is({"ld", "sd", "fld", "fsd"}) ? 8 : 0;
}

bool is_compressed(const Instruction &instruction) {
  if (instruction.is({"mv", "ret", "jr", "jalr", "nop", "ebreak"}))
    return true;
  const std::string_view result = instruction.operand(0);
  const std::string_view left = instruction.operand(1);
  const std::string_view right = instruction.operand(2);
  if (const long width = compressible_width(instruction))
    return right == "sp" ? instruction.has_number(1, 0, 63 * width, width)
                         : is_popular(result) && is_popular(right) &&
                               instruction.has_number(1, 0, 31 * width, width);
  if (instruction.is({"addi"}) && left == "sp" && result != "sp")
    return is_popular(result) && instruction.has_number(2, 0, 1020, 4);
  if (instruction.is({"addi", "addiw"}))
    return result == left ? instruction.has_number(2, -32, 31) ||
                                (result == "sp" && instruction.has_number(2, -512, 496, 16))
                          : instruction.has_number(2, 0, 0);
  if (instruction.is({"add"}))
    return result == left || result == right;
  if (instruction.is({"slli", "sext.w"}))
    return result == left;
  if (instruction.is({"srli", "srai", "andi"}))
    return result == left && is_popular(result) && instruction.has_number(2, -32, 31);
  if (instruction.is({"and", "or", "xor", "addw"}))
    return is_popular(left) && is_popular(right) && (result == left || result == right);
  return instruction.is({"sub", "subw"}) && is_popular(left) && is_popular(right) && result == left;
}

// The LUI and ADDI that the assembler makes of LI. SHORTEST is the length of a compressed one.
int bytes_to_load(long value, int shortest) {
  const long lower = sext_hwi(value, 12);
  const long upper = sext_hwi(static_cast<unsigned long>(value) - lower, 32) / 4096;
  const auto bytes = [&](long part) { return IN_RANGE(part, -32, 31) ? shortest : 4; };
  return (upper != 0 ? bytes(upper) : 0) + (lower != 0 || upper == 0 ? bytes(lower) : 0);
}

} // namespace

InstructionLength riscv_length(const Instruction &instruction, const SymbolSet &near) {
  const auto is_near = [&](std::string_view address) {
    return near.count(address.substr(0, address.find_first_of("+-"))) > 0;
  };
  if (instruction.operand(1) == "%hi" || instruction.operand(1) == "%pcrel_hi")
    return {is_near(instruction.operand(2)) ? 0 : 4};
  // These name a whole address, and stand for two instructions.
  const bool is_access = instruction.is({"lb", "lbu", "lh", "lhu", "lw", "lwu", "ld", "sb", "sh",
                                         "sw", "sd", "flw", "fld", "fsw", "fsd"});
  if (instruction.is({"la", "lla"}) ||
      (is_access && instruction.text.find('(') == std::string_view::npos))
    return {is_near(instruction.operand(1)) ? 4 : 8};

  const int shortest = encoding() == Encoding::Compressed ? 2 : 4;
  if (const std::optional<long> value = instruction.number(1); value && instruction.is({"li"}))
    return {bytes_to_load(*value, shortest)};
  if (shortest == 2 && instruction.is({"j"}))
    return {2, instruction.operand(0), -2048, 2046};
  if (shortest == 2 && instruction.is({"beq", "bne"}) && is_popular(instruction.operand(0)) &&
      instruction.operand(1) == "zero")
    return {2, instruction.operand(2), -256, 254};
  if (instruction.is({"beq", "bne", "blt", "bltu", "bge", "bgeu", "bgt", "bgtu", "ble", "bleu"}))
    return {4, instruction.operand(2), -4096, 4094};
  // In a microcontroller's memory, the linker makes one instruction of a call.
  return {is_compressed(instruction) ? shortest : 4};
}

} // namespace cleave
