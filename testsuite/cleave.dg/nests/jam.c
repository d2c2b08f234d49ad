/* Unroll-and-jam, with every remainder. Each accumulator keeps its order. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_float } } } */
#include "../support/kernels.h"

NEST(float, matrix_product) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*unrolled and jammed" "" { target vect_float } } */
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += b[i * n + k] * c[k * m + j];
      a[i * m + j] = sum;
    }
}

NEST(float, row_dots) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*(unrolled and jammed|vectorized)" "" { target vect_float } } */
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += b[i * m + j] * c[j];
    a[i] = sum;
  }
}

NEST(float, transpose) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = b[j * n + i];
}

NEST(double, four_deep) {
  int depth = n % 5;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*unrolled and jammed" } */
    for (int j = 0; j < depth; j++)
      for (int k = 0; k < n % 7; k++)
        for (int l = 0; l < m; l++)
          a[i * m + l] += b[j * n + k] * c[k * m + l];
}

/* The near miss: each row needs the result of the one above. */
NEST_RESTRICT(float, chained_rows) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*cannot move inside" } */
    float sum = a[i - 1] * 0.5f;
    for (int j = 0; j < m; j++) /* { dg-bogus "jammed" } */
      sum = sum * 0.5f + b[i * m + j];
    a[i] = sum;
  }
}

/* A nest that is already good is left to GCC. */
NEST_RESTRICT(float, along_the_rows) {
  for (int i = 0; i < n; i++) /* { dg-bogus "optimized: cleave" "" { target vect_float } } */
    for (int j = 0; j < m; j++) /* { dg-bogus "optimized: cleave" "" { target vect_float } } */
      a[i * m + j] = b[i * m + j] * c[i * m + j];
}
