// Values, conditions and facts as a remark shows them.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/invariants.h"

namespace cleave::facts {

// VALUE in the names of the source, with GCC's temporaries spelled out.
std::string value_text(tree value);
std::string comparison_text(tree_code code, tree lhs, tree rhs);
// The condition under which WAY is taken, and the line that tests it.
std::string branch_text(edge way);
std::string invariant_text(const Invariant &invariant);

} // namespace cleave::facts
