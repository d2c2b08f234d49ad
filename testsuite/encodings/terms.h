// Small GIMPLE computations, each with its meaning in bit-vector arithmetic.
//
// The meaning is written from GCC's tree.def, and shares nothing with analysis/operation.cc.
#pragma once

#include "gcc/gcc.h"

namespace cleave::encodings {

struct Outcome {
  enum class Kind : std::uint8_t {
    Defined,   // It is VALUE.
    Arbitrary, // It may be any value of the type, as after a division by zero.
    Undefined, // The program does not use it, but GCC may compute it.
  };

  Kind kind = Kind::Defined;
  long value = 0;
};

// A value for each input.
using Inputs = std::vector<long>;

struct Term {
  tree value;
  std::string text;
  // With IS_DEFINED, overflow is undefined in the types where the language says so.
  std::function<Outcome(const Inputs &, bool is_defined)> outcome;

  tree type() const { return TREE_TYPE(value); }
};

long least_of(const_tree type);
long greatest_of(const_tree type);
long wrapped_to(const_tree type, long value);

tree integer_type(unsigned width, bool is_unsigned);
tree pointer_type(unsigned width);

Term input(unsigned index, tree type);
Term literal(long value, tree type);
// An assignment of CODE to a name of TYPE.
Term apply(tree_code code, tree type, const std::vector<Term> &operands);
// One of IFN_UBSAN_CHECK_ADD, _SUB and _MUL, for the arithmetic CODE.
Term sanitized(tree_code code, const Term &a, const Term &b);
// The REALPART_EXPR or IMAGPART_EXPR of IFN_ADD_OVERFLOW or its kin, with a result of TYPE.
Term checked(tree_code part, tree_code code, tree type, const Term &a, const Term &b);

} // namespace cleave::encodings
