/* Ordered sums, which move inside the loop over their results and keep their order. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST(double, matrix_product) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += b[i * n + k] * c[k * m + j];
      a[i * m + j] = sum;
    }
}

NEST_RESTRICT(float, accumulating_in_place) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < m; k++)
        a[i * m + j] += b[i * m + k] * c[k * m + j];
}

LOOP(float, fir_filter) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    float sum = 0;
    for (int k = 0; k < 3 * m; k++)
      sum += c[k] * b[i + k];
    a[i] = sum;
  }
}

NEST(float, sibling_loops) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    float sum = 0, squares = 0;
    for (int i = 0; i < n; i++)
      sum += c[i * m + j];
    a[j] = sum / (n + 1);
    for (int i = 0; i < n; i++)
      squares += (c[i * m + j] - a[j]) * (c[i * m + j] - a[j]);
    b[j] = squares;
  }
}

NEST_RESTRICT(float, conditional_sum) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    float sum = b[j];
    for (int i = 0; i < n; i++)
      if (c[i * m + j] > 0.5f)
        sum += c[i * m + j];
    a[j] = sum > 2 ? sum : 0;
  }
}

LOOP_RESTRICT(float, image_filter) {
  for (int y = 0; y < 3; y++) /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int v = 0; v < m / 2; v++)
        for (int u = 0; u < m; u++)
          sum += c[v * m + u] * b[(y + v) * n + x + u];
      a[y * n + x] = sum;
    }
}

/* The near miss: one sum runs through the whole matrix, in this order. */
NEST(float, one_sum) {
  float sum = 0;
  for (int j = 0; j < m; j++) /* { dg-missed "cleave: .*value of 'sum'" } */
    for (int i = 0; i < n; i++) /* { dg-bogus "interchanged" } */
      sum += b[i * m + j];
  a[0] = sum;
}
