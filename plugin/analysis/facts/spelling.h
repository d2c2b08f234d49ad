// Values as the source would write them.
//
// GCC's temporaries are spelled out, sizes in bytes go back to elements, and the members of the C++
// library's containers are shown as the calls that read them. This is for remarks alone, so unlike
// a proof it may go by a member's name.
#pragma once

#include "gcc/gcc.h"

#include "analysis/operation.h"

namespace cleave::facts {

// As one side of a comparison.
std::string value_text(tree value);
// The same, in parentheses unless it is a single term.
std::string operand_text(tree value);
std::string operation_text(const Operation &operation);

// The function of a system header that the user called and STATEMENT was inlined from, or null.
tree library_function(const gimple *statement);
std::string function_text(tree function);

// Whether VALUE is shown by the way it is computed, having no name that the user gave it.
bool is_spelled_out(tree value);

} // namespace cleave::facts
