/* Tests on counters, and minima and maxima, are the bounds of inner loops. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST(float, padded_filter) {
  for (int x = 0; x < n; x++) { /* { dg-optimized "split off the borders of 1 loop" } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      if (x + k - m / 2 >= 0 && x + k - m / 2 < n)
        sum += b[x + k - m / 2] * c[k];
    a[x] = sum;
  }
}

NEST(float, full_convolution) {
  for (int t = 0; t < n + m - 1; t++) { /* { dg-optimized "made tests into the bounds of 1 loop" } */
    float sum = 0;
    for (int s = 0; s <= t; s++)
      if (t - s < m && s < n)
        sum += b[s] * c[t - s];
    a[t] = sum;
  }
}

/* The other iterations do something, so they stay. */
NEST(float, not_idle) {
  for (int t = 0; t < n; t++) { /* { dg-bogus "into the bounds" } */
    float sum = 0;
    for (int s = 0; s <= t; s++) {
      if (t - s < m)
        sum += b[s];
      sum *= 0.5f;
    }
    a[t] = sum;
  }
}

NEST(float, band) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    int first = i - 3 > 0 ? i - 3 : 0, end = i + 4 < m ? i + 4 : m;
    for (int j = first; j < end; j++)
      a[i] += b[j * n + i] * c[j];
  }
}
