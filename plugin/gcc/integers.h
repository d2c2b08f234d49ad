// Between GCC's integers, which have a width, and exact ones.
#pragma once

#include "gcc/gcc.h"

#include "math/integer.h"

namespace cleave {

Integer integer_of(const wide_int &bits, signop sign);

// The value of an INTEGER_CST, read in its own type or as signed.
Integer integer_of(const_tree constant);
Integer signed_integer_of(const_tree constant);

// The INTEGER_CST for VALUE wrapped to TYPE.
tree constant(tree type, const Integer &value);

} // namespace cleave
