/* Nests that walk memory by columns, with every shape of bounds. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST(float, down_the_columns) {
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = 1; i < n; i++)
      a[i * m + j] = a[(i - 1) * m + j] * 0.5f + b[i * m + j];
}

NEST(double, triangle_with_a_statement_between) {
  for (int j = 0; j < n; j++) { /* { dg-optimized "cleave: .*interchanged" } */
    c[j] = 1 / b[j * n + j];
    for (int i = j; i < n; i++)
      a[i * n + j] = b[i * n + j] * c[j];
  }
}

NEST_RESTRICT(unsigned, trapezoid) {
  int pitch = opaque(n + 3);
  for (int j = 0; j < n; j++) /* { dg-optimized "cleave: .*interchanged" } */
    for (int i = 0; i < j + 3; i++)
      a[i * pitch + j] += b[i * pitch + j] * 3;
}

NEST(unsigned, falling) {
  for (int j = m - 1; j >= 0; j--) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = n - 2; i >= 0; i--)
      a[i * m + j] = a[(i + 1) * m + j] * 3 + b[i * m + j];
}

NEST(float, inside_a_time_loop) {
  for (int t = 0; t < 1 + n % 3; t++) {
    for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
      for (int i = 1; i < n; i++)
        a[i * m + j] = a[(i - 1) * m + j] * 0.5f + b[i * m + j];
    for (int i = 0; i < n; i++)
      for (int j = 1; j < m; j++)
        b[i * m + j] = a[i * m + j - 1] * 0.25f;
  }
}

NEST_RESTRICT(unsigned, live_out) {
  unsigned last = 7;
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" } */
    for (int i = j; i < n; i++)
      a[i * m + j] = last = b[i * m + j] * 3;
  c[0] = last;
}

/* The near miss: the direction (<, >) would turn backward. */
NEST_RESTRICT(unsigned, less_greater) {
  for (int j = 1; j < m; j++) /* { dg-missed "cleave: .*cannot move inside" } */
    for (int i = 0; i < n - 1; i++) /* { dg-bogus "interchanged" } */
      a[i * m + j] = a[(i + 1) * m + j - 1] * 3 + 1;
}

/* Each column needs the finished sum of the one before. */
NEST_RESTRICT(unsigned, column_feeds_the_next) {
  for (int j = 1; j < m; j++) { /* { dg-bogus "interchanged" } */
    unsigned sum = 0;
    for (int i = 0; i < n; i++) /* { dg-bogus "interchanged" } */
      sum = sum * 3 + (b[i * m + j] ^ a[j - 1]);
    a[j] = sum;
  }
}
