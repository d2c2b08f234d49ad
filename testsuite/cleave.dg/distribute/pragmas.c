/* What a pragma says of the original loop must not be lost, or claimed of the new ones. */
/* { dg-do run } */
/* { dg-options "-O2 -fopenmp-simd -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP_RESTRICT(unsigned, omp_simd) {
#pragma omp simd safelen(4)
  for (int i = 4; i < n; i++) {
    a[i] = a[i - 4] * 3 + b[i - 4];
    b[i] = c[i] * 5;
  }
}

LOOP_RESTRICT(unsigned, omp_simd_reduction) {
  unsigned sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    a[i] = b[i] * 3;
    sum += c[i];
  }
  d[0] = sum;
}

LOOP(unsigned, unrolled) {
#pragma GCC unroll 3
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*pragma" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

/* A distance of 3 within one new loop allows no wider vectors than that. */
LOOP(unsigned, short_distance) {
  for (int i = 3; i < n; i++) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = a[i - 3] * 3 + b[i - 1];
    b[i] = c[i] * d[i];
  }
}
