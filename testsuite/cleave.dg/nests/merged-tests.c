/* GCC merges the tests of two coordinates. The interior must lose the inner one all the same. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-require-effective-target vect_float } */
#include "../support/kernels.h"

NEST(float, shifted_view) {
  const int dy = m % 3 - 1, dx = n % 5 - 2;
  for (int y = 0; y < n; y++) /* { dg-optimized "split off the borders .* vectorized" } */
    for (int x = 0; x < n; x++) {
      const int sy = y + dy, sx = x + dx;
      a[y * n + x] = sy < 0 || sx < 0 || sy >= n || sx >= n ? 0 : b[sy * n + sx];
    }
}

/* SSE2 compares doubles, but not integers of their size. */
NEST(double, chooses_doubles) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "vectorized" } */
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum = sum * sum * 0.125 + (b[i * m + j] > c[i] ? 0.25 : 0.5);
    a[j] = sum;
  }
}
