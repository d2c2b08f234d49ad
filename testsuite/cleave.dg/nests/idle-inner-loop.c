/* An inner loop whose whole body is under a condition that it does not change. GCC unswitches and
   skips it, so the new version must skip it too. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -fplugin-arg-cleave-force -fplugin-arg-cleave-dump=distribute" } */
#include "../support/kernels.h"

NEST_RESTRICT(unsigned, idle_sum) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    const unsigned weight = c[i];
    unsigned sum = 1;
    for (int k = 0; k < m; k++)
      if (weight % 5 < 2)
        sum = sum / 2 + b[k * n + i];
    a[i] = sum;
  }
}

NEST_RESTRICT(unsigned, idle_store) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    const unsigned weight = c[i];
    for (int k = 0; k < m; k++)
      if (weight % 5 < 2)
        a[(k + 1) * n + i] = a[k * n + i] / 2 + b[k];
  }
}

/* This one halves its sum even where the condition is false. */
NEST_RESTRICT(unsigned, busy) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    const unsigned weight = c[i];
    unsigned sum = d[i];
    for (int k = 0; k < m; k++) {
      sum /= 2;
      if (weight % 5 < 2)
        sum += b[k * n + i];
    }
    a[i] = sum;
  }
}

/* For a Cortex-M4, the inner loop of idle_store cannot be counted, and so has no model. */
/* { dg-final { scan-tree-dump-times "idle unless" 2 "cleave-distribute" { target lp64 } } } */
