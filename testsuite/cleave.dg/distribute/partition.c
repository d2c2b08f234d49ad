/* Statements outside a dependence cycle get loops of their own. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, recurrence_and_map) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = a[i - 1] * 3 + c[i];
    b[i] = d[i] * 5 + 7;
  }
}

LOOP_RESTRICT(float, shared_load) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = a[i - 1] * 0.5f + c[i];
    b[i] = c[i] / d[i];
  }
}

LOOP(unsigned, before_and_after_a_recurrence) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 3 loops" } */
    a[i] = d[i] * 5 + 7;
    b[i] = b[i - 1] * 3 + a[i];
    c[i] = b[i] * 9 + d[i];
  }
}

LOOP(float, ordered_sum) {
  float sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i] / c[i];
    sum += b[i];
  }
  d[0] = sum;
}

LOOP_RESTRICT(unsigned, scatter) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i] * 5 + 7;
    c[b[i] & 63] += d[i];
  }
}

/* The near miss: each statement needs an earlier result of the other. */
LOOP(unsigned, one_cycle) {
  for (int i = 2; i < n; i++) { /* { dg-missed "cleave: .*depends on the store to 'b'" } */
    a[i] = b[i - 2] * 3;
    b[i] = a[i - 2] + 7;
  }
}
