#include "gcc/gcc.h"

#include "gcc/text.h"

namespace cleave {

std::vector<std::string> words_of(const std::string &text, std::string separators) {
  separators += " \t\r\n";
  std::vector<std::string> words;
  for (size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
    const size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string hexadecimal(unsigned HOST_WIDE_INT value) {
  char text[sizeof "0x" + HOST_BITS_PER_WIDE_INT / 4];
  snprintf(text, sizeof text, HOST_WIDE_INT_PRINT_HEX, value);
  return text;
}

} // namespace cleave
