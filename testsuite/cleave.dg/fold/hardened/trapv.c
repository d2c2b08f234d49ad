/* The same under -ftrapv, which on x86 calls libgcc for each operation. */
/* { dg-do run { target { i?86-*-* x86_64-*-* } } } */
/* { dg-options "-O2 -ftrapv" } */
#include "../support/overflow.h"

#define ROUTINE(name, builtin, a, b, ...)                                                          \
  i32 name(__VA_ARGS__) {                                                                          \
    i32 result;                                                                                    \
    fired |= builtin(a, b, &result);                                                               \
    return result;                                                                                 \
  }
ROUTINE(__addvsi3, __builtin_add_overflow, a, b, i32 a, i32 b)
ROUTINE(__subvsi3, __builtin_sub_overflow, a, b, i32 a, i32 b)
ROUTINE(__mulvsi3, __builtin_mul_overflow, a, b, i32 a, i32 b)
ROUTINE(__negvsi2, __builtin_sub_overflow, 0, a, i32 a)

/* { dg-optimized {arithmetic: a \+ 1 does not overflow, given a < b} "" { target *-*-* } 0 } */
/* { dg-optimized {arithmetic: b - a does not overflow} "" { target *-*-* } 0 } */
/* { dg-optimized {arithmetic: -a does not overflow} "" { target *-*-* } 0 } */
/* { dg-optimized {arithmetic: a \* 3 does not overflow} "" { target *-*-* } 0 } */
/* { dg-optimized {arithmetic: count \+ 1 does not overflow} "" { target *-*-* } 0 } */
