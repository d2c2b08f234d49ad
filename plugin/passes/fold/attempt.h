// One attempt at the tests and queries of a function: decide everything, then change it.
#pragma once

#include "gcc/gcc.h"

namespace cleave::fold_pass {

enum class Stage : std::uint8_t {
  First,       // GCC has yet to answer __builtin_constant_p.
  BeforeLoops, // It has, and loads have been merged and hoisted.
  Last,        // No late query may outlive this one.
};

// Returns whether FN changed, in which case its CFG needs cleaning up.
bool attempt(function *fn, Stage stage);

} // namespace cleave::fold_pass
