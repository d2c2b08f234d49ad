/* Jammed rows that lie end to end are prefetched. The small cache makes the tests take that path. */
/* { dg-do run } */
/* { dg-require-effective-target vect_float } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-dump=distribute" } */
/* { dg-additional-options "--param=l2-cache-size=4" } */
#include "../support/kernels.h"

NEST(float, end_to_end) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[i * m + k] * c[k];
    a[i] = sum;
  }
}

/* What lies between these rows is not wanted. */
NEST(float, with_gaps) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[i * n + k] * c[k];
    a[i] = sum;
  }
}

/* { dg-final { scan-tree-dump-times "cleave-ids: \[^\n]*prefetched" 1 "cleave-distribute" { target x86_64-*-* aarch64*-*-* } } } */
