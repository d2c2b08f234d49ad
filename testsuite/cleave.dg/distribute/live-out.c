/* Values used after the loop are the last ones assigned, or the initial ones. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, from_each_partition) {
  unsigned state = 1, last = 2;
  int i;
  for (i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = last = c[i] * 5;
    b[i] = state = state * 3 + c[i];
  }
  d[0] = state, d[1] = last, d[2] = i;
}

LOOP(unsigned, seldom_assigned) {
  unsigned found = 77;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * 5;
    if (c[i] % 300 == 0)
      found = i;
  }
  d[0] = found;
}

LOOP(unsigned, next_to_last) {
  unsigned last = 1, before = 2;
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + c[i];
    before = last;
    b[i] = last = c[i] * 5;
  }
  d[0] = before;
}

LOOP(float, several_reductions) {
  float sum = 0, largest = 0;
  int count = 0;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = b[i] / c[i];
    sum += a[i];
    largest = b[i] > largest ? b[i] : largest;
    count += c[i] > 0.5f;
  }
  d[0] = sum, d[1] = largest, d[2] = count;
}

LOOP(unsigned, across_a_split) {
  unsigned sum = 0, last = 9;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*split at" } */
    a[i] = last = a[n - 1 - i] * 3 + b[i];
    sum += last;
  }
  d[0] = sum, d[1] = last;
}
