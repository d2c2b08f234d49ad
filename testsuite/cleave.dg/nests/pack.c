/* The array that the rows of a product share is packed, a tile at a time. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-require-effective-target avx2_runtime } */
/* { dg-additional-options "-march=x86-64-v3" } */
#include "../support/kernels.h"

NEST(float, times_transposed) {
  for (int i = 0; i < n; i++) /* { dg-optimized "packed '\[bc\]' into a panel" } */
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < m; k++)
        sum += b[i * m + k] * c[j * m + k];
      a[i * n + j] = sum;
    }
}

NEST(double, rank_update) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cut the triangle.*packed 'b' into a panel" } */
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++)
        a[i * n + j] += b[i * m + k] * b[j * m + k];
}

NEST(double, factor_outside) {
  for (int i = 0; i < n; i++) /* { dg-optimized "packed 'c' into a panel" } */
    for (int k = 0; k < m; k++) {
      const double factor = 0.75 * b[i * m + k];
      for (int j = 0; j < n; j++)
        a[i * n + j] += factor * c[k * n + j];
    }
}

/* Near miss: the factor is read before the loop overwrites it. */
NEST(double, factor_overwritten) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      const double factor = 0.001 * a[i * n + k];
      for (int j = 0; j < n; j++)
        a[i * n + j] += factor * c[k * n + j];
    }
}

/* Near miss: a panel would miss what earlier rows have stored. */
NEST(double, in_place) {
  for (int i = 0; i < n; i++) /* { dg-bogus "packed" } */
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * a[j * n + k];
      a[i * n + j] = sum / n;
    }
}
