/* What is left to GCC's vectorizer is reported only once that has run. Here it is made to decline. */
/* { dg-do run { target vect_int } } */
/* { dg-options "-O3 -fdisable-tree-vect -fdump-tree-optimized -fplugin-arg-cleave-disable=address" } */
/* { dg-prune-output "disable pass" } */
#include "../support/kernels.h"

/* Only GCC regroups the sum, so without that the split would lose. */
LOOP_RESTRICT(unsigned, counts_on_gcc) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-missed "cleave: .*would pay only if GCC vectorized its loop" } */
    sum += (b[i] / 3 + c[i] / 5) / 7 + (b[i] ^ c[i]) / 9;
    a[i + 1] = a[i] + b[i];
  }
  d[0] = sum;
}

LOOP_RESTRICT(unsigned, as_written) {
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: .*GCC's vectorizer left it scalar" } */
    a[i] = b[i] + c[i];
}

/* { dg-final { scan-tree-dump-not "cleave.(placeholder|barrier)" "optimized" } } */
