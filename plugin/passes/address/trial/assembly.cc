#include "gcc/gcc.h"

#include "passes/address/trial/assembly.h"

#include "passes/address/encoding.h"
#include "passes/address/trial/instruction.h"

namespace cleave {
namespace {

// Removes from TEXT what comes before the first of SEPARATORS, and that too. Returns the former.
std::string_view take_until(std::string_view &text, const char *separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

Instruction parse_instruction(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  Instruction instruction;
  instruction.mnemonic = take_until(line, " \t");
  instruction.text = line;
  while (!line.empty())
    if (const std::string_view operand = take_until(line, ", \t[](){}!"); !operand.empty())
      instruction.operands.push_back(operand);
  return instruction;
}

// Lays out a function as an assembler does: every instruction starts short, and those that do not
// reach their labels grow until all do.
class Layout {
public:
  explicit Layout(const SymbolSet &near) : near_(near) {}

  void add(std::string_view line);
  int size();

private:
  struct Piece {
    InstructionLength length;
    int alignment = 1;
    int offset = 0;
  };

  void add_directive(const Instruction &directive);

  const SymbolSet &near_;
  std::vector<Piece> pieces_;
  // The index of the piece after each label.
  std::map<std::string_view, size_t> labels_;
  // How many more instructions the last IT covers.
  size_t conditional_ = 0;
};

void Layout::add_directive(const Instruction &directive) {
  if (directive.is({".byte"}))
    pieces_.push_back({{1}});
  else if (directive.is({".2byte", ".short", ".half", ".inst"}))
    pieces_.push_back({{2}});
  else if (directive.is({".4byte", ".word"}))
    pieces_.push_back({{4}});
  else if (directive.is({".align", ".p2align"}) && is_thumb() && directive.has_number(0, 0, 8))
    pieces_.push_back({{}, 1 << directive.number(0).value_or(0)});
}

void Layout::add(std::string_view line) {
  Instruction instruction = parse_instruction(line);
  std::string_view &mnemonic = instruction.mnemonic;
  if (mnemonic.empty())
    return;
  if (mnemonic.back() == ':') {
    labels_[mnemonic.substr(0, mnemonic.size() - 1)] = pieces_.size();
    add(instruction.text);
  } else if (mnemonic.front() == '.') {
    add_directive(instruction);
  } else if (!is_thumb()) {
    pieces_.push_back({riscv_length(instruction, near_)});
  } else if (mnemonic.substr(0, 2) == "it") {
    conditional_ = mnemonic.size() - 1;
    pieces_.push_back({{2}});
  } else {
    pieces_.push_back({thumb_length(instruction, conditional_ > 0)});
    conditional_ -= conditional_ > 0;
  }
}

int Layout::size() {
  pieces_.emplace_back();
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    int offset = 0;
    for (Piece &piece : pieces_) {
      piece.offset = ROUND_UP(offset, piece.alignment);
      offset = piece.offset + piece.length.bytes;
    }
    for (Piece &piece : pieces_) {
      InstructionLength &length = piece.length;
      if (length.label.empty())
        continue;
      const auto label = labels_.find(length.label.substr(0, length.label.find('+')));
      if (label == labels_.end() || !IN_RANGE(pieces_[label->second].offset - piece.offset,
                                              length.nearest, length.farthest)) {
        length = {2 * length.bytes};
        has_grown = true;
      }
    }
  }
  return pieces_.back().offset;
}

} // namespace

std::optional<long> Instruction::number(size_t index) const {
  std::string_view digits = operand(index);
  if (!digits.empty() && digits.front() == '#')
    digits.remove_prefix(1);
  long value = 0;
  const char *const end = digits.data() + digits.size();
  const std::from_chars_result parsed = std::from_chars(digits.data(), end, value);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

bool Instruction::has_number(size_t index, long least, long most, long step) const {
  const std::optional<long> value = number(index);
  return value && *value >= least && *value <= most && *value % step == 0;
}

bool can_measure_assembly() { return is_thumb() || is_riscv(); }

int assembled_bytes(std::string_view text, const SymbolSet &near) {
  // Constants and debugging information come before the function's type and after its size.
  const size_t start = text.find(is_thumb() ? ", %function\n" : ", @function\n");
  text.remove_prefix(std::min(start, text.size()));
  take_until(text, "\n");
  text = text.substr(0, text.rfind("\t.size\t"));

  Layout layout(near);
  while (!text.empty()) {
    std::string_view line = take_until(text, "\n");
    // What follows a quote is a file's name or a string, which may hold a semicolon.
    for (std::string_view code = take_until(line, is_thumb() ? "@\"" : "#\""); !code.empty();)
      layout.add(take_until(code, ";"));
  }
  return layout.size();
}

} // namespace cleave
