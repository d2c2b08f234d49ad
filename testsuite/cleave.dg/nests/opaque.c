/* An inner loop that cannot be counted is one statement, and the work around it is distributed. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-max-stack-bytes=16384" } */
#include "../support/kernels.h"

LOOP(unsigned, window) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: kept 1 inner loop whole" } */
    unsigned first = a[i] * b[i] >> 27, best = 0;
    for (unsigned k = first; k < first + (a[i] & 3); k++)
      best = best * 3 + c[k];
    d[i] = best;
  }
}

/* It has two exits, and stores. */
LOOP_RESTRICT(unsigned, insertion) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: kept 1 inner loop whole" } */
    unsigned key = a[i] * b[i];
    int k = 20;
    for (; k > 0 && c[k - 1] > key; k--)
      c[k] = c[k - 1];
    c[k] = key;
    d[i] = k;
  }
}

/* The inner loop changes what later iterations load. */
LOOP_RESTRICT(unsigned, feeds_back) {
  for (int i = 0; i < n; i++) {
    unsigned key = a[i] * b[i];
    for (unsigned k = 0; k < (key >> 30); k++)
      a[i + 1 + k] += key;
    d[i] = key;
  }
}

/* No load of a[i + 1] may go ahead of a loop that may never end. */
void may_not_end(int n, unsigned *restrict a, const unsigned *restrict next, unsigned *restrict d) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "whole" } */
    unsigned k = a[i] * a[i];
    while (k & 1)
      k = next[k];
    d[i] = k;
  }
}
