/* Cleave's own vector code, around inner loops and in them, with every remainder. */
/* { dg-do run } */
/* { dg-options "-O2 -fno-math-errno -ffp-contract=off -Wall -Wextra" } */
#include "../support/kernels.h"

NEST(float, select_and_root) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*vectorized" "" { target vect_float } } */
    float best = 0;
    for (int i = 0; i < n; i++)
      best = b[i * m + j] > best ? b[i * m + j] : best;
    a[j] = __builtin_sqrtf(best) + j;
  }
}

NEST(unsigned char, widens_and_narrows) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*vectorized" "" { target vect_float } } */
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum = sum * 0.5f + b[i * m + j];
    a[j] = (int)sum >> 1;
  }
}

NEST(double, backwards) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*vectorized" "" { target vect_float } } */
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += b[i * m + m - 1 - j] / 3;
    a[m - j] = sum;
  }
}

/* The last vector overlaps the one before it, and must not add twice. */
LOOP(float, in_place) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*vectorized" "" { target vect_float } } */
    a[i] += b[i] * c[i];
}

NEST(float, turned_rows) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*vectorized .*, unrolled the loop" "" { target vect_float } } */
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += b[i * m + j] * c[j];
    a[i] = sum;
  }
}

/* Near misses. Each column needs the one before it; and a block that is stored to cannot be loaded
   ahead of its copies. */
NEST_RESTRICT(float, chained_columns) {
  for (int j = 1; j < m; j++) { /* { dg-bogus "cleave: \[^\n\]*vectorized the" } */
    float sum = a[j - 1];
    for (int i = 0; i < n; i++) /* { dg-bogus "cleave: \[^\n\]*vectorized the" } */
      sum = sum * 0.5f + b[i * m + j];
    a[j] = sum;
  }
}

NEST_RESTRICT(float, rows_that_change) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j + 2 < m; j++)
      a[i * m + j + 2] = a[i * m + j] * 0.5f + c[j];
}
