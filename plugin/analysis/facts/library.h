// What the C standard and POSIX guarantee about the results of the string functions.
//
// A function is known by GCC's mark on its declaration and never by its name, so one that is
// declared under -fno-builtin or -ffreestanding, or with another type, guarantees nothing.
#pragma once

#include "gcc/gcc.h"

namespace cleave::facts {

// A result is a position: a count, or a pointer that many bytes from ORIGIN. It is not negative.
struct Guarantee {
  tree origin = NULL_TREE; // Null for a count.
  bool may_be_null = false;
  tree limit = NULL_TREE;   // If not null, the position is at most this,
  bool stays_below = false; // or even less.
  tree string = NULL_TREE;  // If not null, the position is at most this string's length,
  bool is_length = false;   // or just that.
};

// What is known of VALUE if it is the result of such a call.
std::optional<Guarantee> guarantee_of(const_tree value);

} // namespace cleave::facts
