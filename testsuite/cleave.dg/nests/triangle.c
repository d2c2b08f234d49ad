/* A triangle is cut into rectangles, whose sums run in lanes, and small triangles. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-require-effective-target vect_float } */
#include "../support/kernels.h"

NEST(float, forward_substitution) {
  for (int j = 0; j < n; j++) { /* { dg-optimized "cut the triangle of the loop at line 8" "" { target gcc12 } } */
    float rest = c[j];
    for (int k = 0; k < j; k++)
      rest -= b[k * n + j] * a[k];
    a[j] = rest / n;
  }
}

/* GCC merges the entry tests of the two loops over j, which must not look like a condition. */
NEST(float, factors) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) { /* { dg-optimized "cut the triangle" "" { target gcc12 } } */
      for (int k = 0; k < j; k++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
      a[i * n + j] /= n;
    }
    for (int j = i; j < n; j++) /* { dg-optimized "vectorized the loop at line 24" } */
      for (int k = 0; k < i; k++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
  }
}

/* Near miss: the newest result comes first, so no part of a sum can run ahead of it. */
NEST(float, newest_first) {
  for (int j = 0; j < n; j++) { /* { dg-bogus "optimized: cleave: cut" } */
    float rest = c[j];
    for (int k = 0; k < j; k++)
      rest -= b[k * n + j] * a[j - 1 - k];
    a[j] = rest / n;
  }
}
