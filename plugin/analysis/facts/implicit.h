// Checks that are one statement and have no branch yet.
//
//   .UBSAN_BOUNDS (0B, i, 63);              -fsanitize=bounds
//   .UBSAN_PTR (p, n);                      -fsanitize=pointer-overflow
//   s = .UBSAN_CHECK_ADD (a, b);            -fsanitize=signed-integer-overflow
//   s = a + b;                              -ftrapv
//   __builtin___memcpy_chk (d, s, n, 64);   _FORTIFY_SOURCE
#pragma once

#include "gcc/gcc.h"

namespace cleave {

struct ImplicitCheck {
  enum class Kind : std::uint8_t {
    Subscript,  // VALUE, converted to the type of BOUND, is in sanitized_index_order with it.
    Offset,     // The pointer VALUE does not wrap when it is moved by BOUND bytes.
    Arithmetic, // The operation that defines VALUE does not overflow. BOUND is null.
    Length,     // VALUE <= BOUND, which is the call's last argument.
  };

  Kind kind;
  gimple *statement;
  tree value;
  tree bound;

  // Whether the statement does more than check.
  bool does_work() const { return kind == Kind::Arithmetic || kind == Kind::Length; }
  // Whether the statements after it may rely on it. One that reports and carries on establishes
  // nothing. Nor does checked arithmetic or a fortified call, which GCC deletes if it is unused.
  bool establishes_its_condition() const;
};

// The check that STATEMENT makes, if it makes one on values that the prover can read.
std::optional<ImplicitCheck> implicit_check_in(gimple *statement);

} // namespace cleave
