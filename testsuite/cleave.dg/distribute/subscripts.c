/* Dependences that only the subscripts can rule out, or that they seem to rule out. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP_RESTRICT(unsigned, odd_and_even) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[2 * i] = a[2 * i - 2] * 3 + b[i];
    a[2 * i + 1] = c[i] * 5;
  }
}

LOOP_RESTRICT(unsigned, halves) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 1] * 3 + b[i];
    a[i + n] = c[i] * 5;
  }
}

/* An offset of n is within reach when the stride is 2. */
LOOP_RESTRICT(unsigned, offset_within_reach) {
  for (int i = 0; i < n; i++) {
    a[2 * i] = a[2 * i - 2] * 3 + b[i];
    a[2 * i + n] = a[2 * i] + c[i];
  }
}

LOOP(unsigned, symbolic_distance) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = b[i + m] + c[i];
    b[i] = a[i] * d[i];
  }
}

/* The stride may be negative or zero. */
LOOP(unsigned, symbolic_stride) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i * m] = b[(i - 1) * m] + c[i];
    b[i * m] = c[i] * d[i] + a[i * m + 1];
  }
}

LOOP_RESTRICT(unsigned, different_strides) {
  for (int i = 0; i < n; i++) {
    a[3 * i] = b[i] + c[i];
    b[i + 1] = a[2 * i + 40] * 5;
  }
}

LOOP(unsigned, store_against_itself) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*(split at|distributed)" } */
    a[m] = c[i] * 5;
    b[i] = b[i - 1] * 3 + a[i];
  }
}
