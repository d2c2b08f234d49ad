/* With a seed, force makes legal edits at random, whatever they cost. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-seed=1" } */
/* { dg-additional-options "-fplugin-arg-cleave-max-stack-bytes=2048 -fplugin-arg-cleave-dump=distribute" } */
#include "../support/kernels.h"

#define SUMS(T, name, more)                                                                        \
  NEST(T, name) {                                                                                  \
    for (int i = 0; i < n; i++) {                                                                  \
      T sum = 0;                                                                                   \
      for (int k = 0; k < n % 5; k++)                                                              \
        for (int j = 0; j < m; j++)                                                                \
          sum += b[i * m + j] more;                                                                \
      a[i] = sum;                                                                                  \
    }                                                                                              \
  }
#define VARIANTS(T, name)                                                                          \
  SUMS(T, name##_1, ) SUMS(T, name##_2, *c[j]) SUMS(T, name##_3, *c[j] + d[k])                     \
  SUMS(T, name##_4, *c[j] * d[k] + c[k])

VARIANTS(float, floats)
VARIANTS(double, doubles)
VARIANTS(unsigned, words)
VARIANTS(unsigned char, bytes)

/* { dg-final { scan-tree-dump "cleave: \[^\n\]*tiled the loop" "cleave-distribute" } } */
/* { dg-final { scan-tree-dump "cleave: \[^\n\]*unrolled" "cleave-distribute" } } */
