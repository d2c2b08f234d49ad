/* An inner loop that runs under a condition. Jamming the loop around it would test the condition
   again for each element, which halves the speed of BLAS's dsyrk. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off" } */
#include "../support/kernels.h"

NEST(double, skips_zeros) {
  for (int k = 0; k < n; k++) /* { dg-bogus "optimized: cleave: .*jammed" } */
    if (c[k] != 0) {
      double scale = 3 * c[k];
      for (int j = 0; j < m; j++)
        a[j] += scale * b[k * m + j];
    }
}

NEST(double, skips_nothing) {
  for (int k = 0; k < n; k++) { /* { dg-optimized "cleave: .*(jammed|interchanged)" "" { target vect_float } } */
    double scale = 3 * c[k];
    for (int j = 0; j < m; j++)
      a[j] += scale * b[k * m + j];
  }
}
