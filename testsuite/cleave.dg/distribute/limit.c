/* limit=2 makes the first two of three transformations. */
/* { dg-do compile } */
/* { dg-options "-O2 -fplugin-arg-cleave-limit=2 -fplugin-arg-cleave-disable=address,fold -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-additional-options "-fplugin-arg-cleave-dump=distribute" } */

#define SHIFT(name, factor)                                                                        \
  void name(int n, int *a, int *b, const int *c) {                                                 \
    for (int i = 1; i < n; i++) {                                                                  \
      a[i] = b[i - 1] + c[i];                                                                      \
      b[i] = c[i] * factor;                                                                        \
    }                                                                                              \
  }

SHIFT(first, 3)
SHIFT(second, 5)
SHIFT(third, 7)

/* { dg-final { scan-tree-dump-times "optimized: cleave" 2 "cleave-distribute" } } */
