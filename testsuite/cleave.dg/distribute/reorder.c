/* A statement that feeds an earlier one in a later iteration goes first. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, backward_flow) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] * 0.5f + c[i];
    b[i] = c[i] - d[i] * d[i];
  }
}

LOOP_RESTRICT(unsigned, backward_anti) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*reordered" } */
    a[i] = c[i] * 3;
    b[i] = a[i + 1] + d[i];
  }
}

LOOP(unsigned, backward_output) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*reordered" } */
    a[i] = c[i] * 3;
    a[i + 1] = d[i] + 1;
  }
}

/* The near miss: the second statement also needs the first. */
LOOP_RESTRICT(float, both_ways) {
  for (int i = 2; i < n; i++) { /* { dg-missed "cleave: loop left alone" } */
    a[i] = b[i - 2] * 0.5f;
    b[i] = a[i - 1] * 0.25f;
  }
}
