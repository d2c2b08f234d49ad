/* A triangular product whose b outgrows the caches. One of the outer loops shares the loads of c or b. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-additional-options "-march=x86-64-v3" { target avx2_runtime } } */
/* { dg-additional-options "-DSIDE=50 -fplugin-arg-cleave-force" { target { ! avx2_runtime } } } */
#include <cleave.h>

#ifndef SIDE
#define SIDE 700
#endif
static double a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE], expected[SIDE][SIDE];

__attribute__((noipa)) void lower_product(int n) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*unrolled and jammed the loop at line 1\[45\]" "" { target avx2_runtime } } */
    for (int k = 0; k < SIDE; k++) /* { dg-optimized "cleave: " "" { target { ! avx2_runtime } } .-1 } */
      for (int j = 0; j <= i; j++)
        c[i][j] += a[i][k] * b[k][j];
}

CLEAVE_OFF void reference(int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < SIDE; k++)
      for (int j = 0; j <= i; j++)
        expected[i][j] += a[i][k] * b[k][j];
}

CLEAVE_OFF int main(void) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      a[i][j] = 1.0 / (1 + i + 2 * j);
      b[i][j] = 1.0 / (3 + 5 * i + j);
    }
  for (int n = 0; n < 100 && n <= SIDE; n += 7) {
    lower_product(n);
    reference(n);
    if (__builtin_memcmp(c, expected, sizeof c))
      __builtin_abort();
  }
}
