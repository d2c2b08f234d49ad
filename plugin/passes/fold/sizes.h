// Keeps what the C++ standard says of a container's size, until the prover can use it.
//
//   v.resize(n);       =>      v.resize(n);
//                              asm volatile("" : : [cleave_size] "g"(v.size()), "g"(n));
//
// After inlining, `resize` is a tangle of paths and calls whose bodies show nothing: to GCC, the
// memset that fills the new elements may overwrite the vector itself. So the call is noted before
// inlining. The note emits no instruction, tells GCC's own passes nothing, and goes after the
// prover's second attempt.
#pragma once

#include "gcc/gcc.h"

namespace cleave::fold_pass {

// Adds the notes, if FN may have a check. Returns whether there are any, and then its virtual
// operands need updating. No function may have been inlined yet, or size() could be gone.
bool note_container_sizes(function *fn);

} // namespace cleave::fold_pass
