/* After a true answer the value is a literal, fit for an "i" operand. */
#include <cleave.h>

#define EMIT(tag, x) __asm__ volatile("/* " tag " %c0 */" : : "i"(x))

void late(int a, int b, int c) {
  if (a < b && b < c && c <= a + 2 && cleave_constant_p(c - a))
    EMIT("late", 10 * (c - a));
}

void builtin(int a, int b, int c) {
  if (a < b && b < c && c <= a + 2 && __builtin_constant_p(c - a))
    EMIT("builtin", c - a + 1);
}

void narrow(unsigned char x, unsigned a, unsigned b) {
  if (x < a && a < b && b <= 2 && cleave_constant_p(x))
    EMIT("narrow", x);
}

void unrolled(void) {
  static const int table[3] = {5, 6, 7};
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++)
    if (cleave_constant_p(table[i]))
      EMIT("unrolled", table[i]);
}

/* { dg-final { scan-assembler "late 20" } } */
/* { dg-final { scan-assembler "builtin 3" } } */
/* { dg-final { scan-assembler "narrow 0" } } */
/* { dg-final { scan-assembler-times "unrolled \[567\]" 3 } } */
