// What would take iostreams, whose locales add 2 ms and 2 MB to every compilation.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// The parts of TEXT that white space, or one of the other SEPARATORS, keeps apart.
std::vector<std::string> words_of(const std::string &text, std::string separators = "");

// Such as "0x1f".
std::string hexadecimal(unsigned HOST_WIDE_INT value);

} // namespace cleave
