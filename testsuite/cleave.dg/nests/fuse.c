/* Neighbouring inner loops become one where their sums then overlap. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST_RESTRICT(float, two_sums) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: fused the loop at line 9 with the next" } */
    float first = a[i - 1], second = 0;
    for (int j = 0; j < m; j++)
      first += b[i * m + j];
    for (int j = 0; j < m; j++)
      second += c[i * m + j];
    a[i] = (first - second) * 0.25f;
  }
}

/* Near misses: the second loop needs the whole first sum, or an element from a later iteration. */
NEST_RESTRICT(float, needs_the_sum) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "fused" } */
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += b[i * m + j];
    for (int j = 0; j < m; j++)
      a[i * m + j] = b[i * m + j] - sum;
  }
}

NEST_RESTRICT(float, reads_ahead) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "fused" } */
    for (int j = 0; j < m; j++)
      a[j] = a[j] * 0.5f + b[i * m + j];
    for (int j = 0; j < m; j++)
      c[i * m + j] = a[j + 1];
  }
}
