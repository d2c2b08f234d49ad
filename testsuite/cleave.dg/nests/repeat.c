/* The last group may run some iterations again, if they cannot see what they stored. */
/* { dg-do run } */
/* { dg-require-effective-target vect_float } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-dump=distribute" } */
#include "../support/kernels.h"

LOOP(float, out_of_place) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: vectorized" } */
    a[i] = b[i] * c[i] + d[i];
}

LOOP(float, in_place) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: vectorized" } */
    a[i] = a[i] * c[i] + d[i];
}

/* { dg-final { scan-tree-dump-times "for i0 \[^\n]*, repeating" 1 "cleave-distribute" } } */
