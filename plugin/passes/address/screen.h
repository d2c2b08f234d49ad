// A quick look at a function's RTL, to spare most functions the search for bases.
//
// For speed, a base pays only by replacing at least two computations of addresses that are a
// constant apart. That is rare once GCC has folded what it can into addressing modes, and it shows
// in one pass over the instructions, without dataflow or loops.
#pragma once

#include "gcc/gcc.h"

#include "passes/address/costs.h"

namespace cleave {

// Whether FN seems to compute two such addresses. A wrong answer costs time or a gain, nothing
// more.
bool repeats_an_address(function *fn, const AddressCosts &costs);

} // namespace cleave
