// A load that repeats an earlier load or store, past writes that GCC cannot tell apart from it.
//
//   if (i < s->length && n <= sizeof s->text) {
//     memset(s->text, 0, n);            to GCC, this may run on into s->length
//     assert(i < s->length);
//
// The two values are equal if every such write misses, which is a question for the prover.
#pragma once

#include "gcc/gcc.h"

#include "math/integer.h"

namespace cleave::facts {

// BYTES bytes, from POINTER + OFFSET + CONSTANT modulo the width of a pointer.
struct Extent {
  tree pointer;
  tree offset; // An expression.
  Integer constant;
  tree bytes;
};

struct Reload {
  tree earlier; // The value that was loaded or stored.
  Extent read;
  std::vector<Extent> writes;
};

std::optional<Reload> reload_of(tree value);

} // namespace cleave::facts
