/* Steps and strides that are known only at run time, and annotated loops. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, strided) {
  for (int i = 0; i < n; i++) /* { dg-optimized "made a version for a stride of 1" } */
    a[i * m] += b[i * m] * c[i];
}

/* Here m is the pitch of a row. */
LOOP(float, column) {
  int j = opaque(1);
  for (int i = 0; i < n; i++) /* { dg-bogus "stride of 1" } */
    a[i * m + j] += b[i];
}

LOOP(unsigned, stepped) {
  int step = opaque(m > 0 ? m : 1), size = opaque(600);
  for (int i = 0; i < n; i += step) { /* { dg-optimized "removed 1 check" "" { target lp64 } } */
    if (i >= size)
      check_failed(i);
    a[i] = b[i] * 3;
  }
}

/* With a step that is not positive, the check is what ends the loop. */
LOOP(unsigned, stepped_backwards) {
  for (int i = 0; m && i < n; i += m) {
    if (i < -40)
      check_failed(i);
    a[i] = b[i] * 3;
  }
}

NEST_RESTRICT(float, annotated) {
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: " } */
#pragma GCC ivdep
    for (int i = 0; i < n; i++)
      a[i * m + j] = b[i * m + j] * 3;
}

/* Only GCC can use the promise that no two iterations meet. */
LOOP(unsigned, needs_its_annotation) {
#pragma GCC ivdep
  for (int i = 0; i < n; i++) /* { dg-missed "pragma" } */
    a[(i ^ 1) + 2] += 1;
}

NEST(float, copies) {
  int copies = opaque(n % 3 && m > 1 ? 1 : 2), channels = n / 2;
  for (int x = 0; x < channels; x++) /* { dg-optimized "made a version for a stride of 1" } */
    for (int r = 0; r < copies; r++) {
      float sum = 0;
      for (int k = 0; k < m; k++)
        sum += b[k * channels + x] * c[(k * channels + x) * copies + r];
      a[x * copies + r] = sum;
    }
}
