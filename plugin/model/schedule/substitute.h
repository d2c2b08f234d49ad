// Changes of variable in a schedule, which is all that shifting and skewing are.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

// NODE with VALUE wherever it has the dimension OLD. Its loops over OLD now count through RENAMED,
// which VALUE must hold with a factor of 1.
Schedule substitute(const Nest &nest, const Node &node, DimId old, const Affine &value,
                    DimId renamed);

} // namespace cleave
