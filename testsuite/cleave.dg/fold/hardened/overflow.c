/* The checks of -fsanitize=signed-integer-overflow go where they are dead. */
/* { dg-do run } */
/* { dg-require-effective-target fsanitize_undefined } */
/* { dg-options "-O2 -fsanitize=signed-integer-overflow" } */
#include "../support/overflow.h"

#define HANDLER(name)                                                                              \
  void on_##name(void) __asm__("__ubsan_handle_" #name "_overflow");                               \
  void on_##name(void) { fired = 1; }
HANDLER(add)
HANDLER(sub)
HANDLER(mul)
HANDLER(negate)

/* { dg-optimized {arithmetic: (a \+ b|b \+ a) does not overflow, given} "" { target *-*-* } 0 } */
/* { dg-optimized {arithmetic: count \+ 1 does not overflow, given} "" { target *-*-* } 0 } */

/* The sum wraps and the program carries on, so the test can go either way. */
int after_a_report(int i, int j, int n, int m) {
  return i < n && j < m && i + j >= n + m; /* { dg-bogus "cleave: removed" } */
}

/* This needs no premise about overflow. */
int of_unsigned(unsigned i, unsigned used, unsigned cap) {
  return i < used && used < cap && i + 1 >= cap; /* { dg-optimized "cleave: removed a test" } */
}

/* Without the test nothing would use the product, and GCC would drop its check. */
void keeps_a_report(int a, int b, unsigned i, unsigned used, unsigned cap) {
  int product = a * b; /* { dg-missed "without them GCC would drop the check of this arithmetic" } */
  if (i < used && used < cap && (unsigned)product % 2 + i >= cap) /* { dg-bogus "cleave: removed" } */
    __builtin_abort();
}
