// What a GIMPLE statement or a GENERIC expression computes from integers and pointers.
//
// The lifter, the prover and the address tree all read arithmetic through this file, so they agree
// on what each tree code means and on what is not to be looked through: vectors, sizes that are
// known only at run time (POLY_INT_CST), other address spaces, and names on abnormal edges.
//
// An operation is done on unbounded integers, with each operand read in its own type, which may be
// narrower than the result's. `overflow` then says what becomes of a result that does not fit.
#pragma once

#include "gcc/gcc.h"

#include "math/integer.h"

namespace cleave {

struct Operation {
  // With a, b, c and d for the operands.
  enum class Kind : std::uint8_t {
    Copy,          // a, which may be an ADDR_EXPR.
    Convert,       // a.
    Sum,           // factors[0] * a + factors[1] * b + constant. There may be no b.
    Offset,        // The pointer a, moved by b bytes. b has an unsigned type but a signed meaning.
    Distance,      // The bytes from the pointer b to the pointer a.
    Product,       // a * b, where neither is a constant.
    Quotient,      // a / b, rounded towards zero.
    ExactQuotient, // a / b for a constant b > 0. Unspecified if that leaves a remainder.
    Remainder,     // a % b, with the sign of a.
    ShiftRight,    // a >> b. A constant b is less than the precision.
    And,
    Or,
    Xor,
    Absolute,
    Minimum,
    Maximum,
    Compare,   // 1 if a `comparison` b, or else 0.
    Select,    // c if a `comparison` b, or else d.
    Overflows, // 1 if the result of read_checked(call) does not fit, or else 0.
  };

  enum class Overflow : std::uint8_t {
    Impossible, // The result fits whenever the operands do.
    Wraps,      // Modulo 2^precision.
    // The program must not use such a result. GCC may compute it all the same, ahead of the test
    // that was meant to prevent it.
    Undefined,
    Checked, // It wraps, and -ftrapv or a sanitizer reports that.
  };

  Kind kind = Kind::Copy;
  Overflow overflow = Overflow::Impossible;
  tree type = NULL_TREE;
  std::array<tree, 4> operands{}; // Null past the last.
  // Of a Sum, which stands for a negation, a complement, and a product or a left shift by a
  // constant too. GIMPLE spells u - 1 as u + 0xffffffff, so in plain arithmetic a constant that is
  // added or multiplied by is read as signed.
  std::array<Integer, 2> factors;
  Integer constant;
  tree_code comparison = ERROR_MARK; // One of < <= > >= == !=.
  const gcall *call = nullptr;

  tree first() const { return operands[0]; }
  tree second() const { return operands[1]; }
  const tree *begin() const { return operands.data(); }
  const tree *end() const { return std::find(begin(), begin() + operands.size(), NULL_TREE); }

  // Whether OPERAND is narrower than the result, so that its value modulo 2^precision will not do.
  bool widens(const_tree operand) const {
    return TYPE_PRECISION(TREE_TYPE(operand)) < TYPE_PRECISION(type);
  }
  // By how much the result exceeds the first operand before any wrapping, if that is a constant.
  std::optional<Integer> constant_added() const;
};

// Whether VALUE is an integer or a pointer that may be an operand or a result.
bool is_readable(const_tree value);

// The operation that defines VALUE if it is an SSA name, or that it is if it is an expression.
// Nothing for a constant, a parameter, a PHI, a load, an ordinary call, or what cannot be read.
std::optional<Operation> read_operation(tree value);

// The arithmetic of CALL, if it comes from __builtin_add_overflow or its kin.
std::optional<Operation> read_checked(const gcall *call);

} // namespace cleave
