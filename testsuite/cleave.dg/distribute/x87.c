/* An x87 register is wider than a float, so a buffer between two loops would round it. */
/* { dg-do run } */
/* { dg-options "-O2 -mfpmath=387 -fexcess-precision=standard -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-skip-if "needs an x87" { ! { x86_64-*-* i?86-*-* } } } */
#include "../support/kernels.h"

LOOP(float, excess_precision) {
  float state = 0;
  for (int i = 0; i < n; i++) {
    state = state * 0.3f + b[i] * c[i] / d[i];
    a[i] = state;
  }
}

LOOP_RESTRICT(long double, long_doubles) {
  long double state = 0;
  for (int i = 0; i < n; i++) {
    state = state * 0.3L + b[i];
    a[i] = state / c[i];
  }
}
