// What the target and the options of the current function say about speed.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Whether the program has no operating system under it, by its target or by -ffreestanding.
bool is_freestanding();
// Whether the target is a processor of 32 bits or fewer that is used without one.
bool is_microcontroller();

// The cycles that operation CODE takes on two values of TYPE, by the target's RTL costs.
double operation_cycles(rtx_code code, tree type);

// Whether arithmetic on TYPE is floating point that the target leaves to library calls.
bool is_soft_float(tree type);

// The vector that the vectorizer would first try for SCALAR, or null.
tree vector_type_for(tree scalar);

// Whether the vectorizer can do operation CODE, which gives TYPE from an OPERAND of that type.
// UNIFORM tells that its second operand is the same in all lanes, and LITERAL that it is a
// constant.
bool has_vector_operation(tree_code code, tree type, tree operand, bool uniform, bool literal);
bool has_vector_call(const gcall *call);
bool has_masked_access(tree scalar, bool load);

// Whether GCC may contract a product of TYPE and an addition into one instruction.
bool may_fuse_multiply_add(tree type);
// Whether registers hold floating-point values more precisely than memory does.
bool has_excess_precision();

} // namespace cleave
