// Makes one store of those that an iteration makes to one element.
//
//   m[i] = a[i] + b[i];                    t = a[i] + b[i];
//   if (c[i] + d[i] > m[i])          =>    u = c[i] + d[i];
//     m[i] = c[i] + d[i];                  m[i] = u > t ? u : t;
//
// GCC must keep the first store, since `c` or `d` may be `m`. Behind the guard they are not. The
// one store runs only where one of the others did, so none is invented.
#pragma once

#include <functional>

#include "model/nest.h"

namespace cleave {

// Gives a Select of that type, without its operands or its loop.
using SelectMaker = std::function<Statement(TypeId)>;

// Runs once overlaps are resolved.
void merge_stores(Nest &nest, const SelectMaker &make_select);

} // namespace cleave
