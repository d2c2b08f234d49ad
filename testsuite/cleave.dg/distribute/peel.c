/* A dependence on the first or last iteration alone is removed by taking that iteration out. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, first_element) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[0] * 0.5f + b[i];
}

LOOP(unsigned, last_element) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[n - 1] * 3 + b[i];
}

LOOP_RESTRICT(float, wrap_around_index) {
  int previous = n - 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*peeled 1 iteration" } */
    a[i] = (b[i] + c[previous]) * 0.5f;
    previous = i;
  }
}

LOOP_RESTRICT(float, two_wrap_around_indices) {
  int previous = n - 1, before = n - 2;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*peeled 2 iterations" } */
    a[i] = (b[i] + c[previous] + d[before]) * 0.25f;
    before = previous;
    previous = i;
  }
}

/* The first iteration writes the element that the last one reads. */
LOOP(unsigned, wrap_around_store) {
  int previous = n - 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*peeled 1 iteration" } */
    a[previous] = b[i] * 3;
    c[i] = a[i] + 1;
    previous = i;
  }
}

/* The near miss: every iteration depends on the last. */
LOOP(unsigned, every_iteration) {
  for (int i = 1; i < n; i++) /* { dg-missed "cleave: .*depends on the store to" } */
    a[i] = a[i - 1] * 3 + b[i];
}
