// Evaluates a value of any type from constants, as GCC's constant propagation would.
#pragma once

#include "gcc/gcc.h"

namespace cleave::fold_pass {

// The constant that a name is known to be when used in a block, or null.
using KnownConstants = std::function<tree(tree name, basic_block user)>;

// The literal that VALUE, as used in BLOCK, folds to given KNOWN. Null if there is none. Addresses
// and undefined values are not literals.
tree literal_of(tree value, basic_block block, const KnownConstants &known);

// The edge that BLOCK's branch or switch then takes, or null.
edge edge_taken(basic_block block, const KnownConstants &known);

} // namespace cleave::fold_pass
