/* Bytes that do not fill a vector are extended as they are loaded. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fdump-tree-optimized" } */
/* { dg-require-effective-target avx2_runtime } */
/* { dg-additional-options "-march=x86-64-v3" } */
#include <string.h>

#include "../support/twins.h"

TWINS(void, weigh, (int n, int m, float *y, const signed char *x), (n, m, y, x)) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "vectorized" } */
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum = sum * 0.5f + x[i * m + j];
    y[j] = sum;
  }
}

enum { SIDE = 77 };

CLEAVE_OFF int main(void) {
  static signed char x[SIDE * SIDE];
  static float y[2][SIDE];
  for (int i = 0; i < SIDE * SIDE; i++)
    x[i] = i * 37;
  weigh(SIDE, SIDE, y[0], x), weigh_stock(SIDE, SIDE, y[1], x);
  return memcmp(y[0], y[1], sizeof *y) != 0;
}

/* { dg-final { scan-tree-dump "= \\(vector\\(8\\) (signed )?int\\) " "optimized" } } */
