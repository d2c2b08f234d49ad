/* A small gain from jamming the outer loop must not take the inner loop's split and vectors. */
/* { dg-do run { target { x86_64-*-* } } } */
/* { dg-options "-O2 -Wall -Wextra" } */
#include <string.h>

#include "../support/twins.h"

TWINS(void, relax, (int n, int k, float *p), (n, k, p)) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: split at .* vectorized" } */
    for (int j = 0; j < n; j++)
      p[i * n + j] += p[i * n + k] * p[k * n + j];
}

enum { SIDE = 37 };

CLEAVE_OFF int main(void) {
  static float p[2][SIDE * SIDE];
  for (int k = 0; k < SIDE; k++) {
    for (int i = 0; i < SIDE * SIDE; i++)
      p[0][i] = p[1][i] = i % 7;
    relax(SIDE, k, p[0]), relax_stock(SIDE, k, p[1]);
    if (memcmp(p[0], p[1], sizeof *p))
      return 1;
  }
}
