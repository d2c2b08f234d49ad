/* A new version runs the iterations before the first exit that is taken; the original leaves. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, input_or_room) {
  int i, j = m;
  for (i = 0; i < n && j < 500 + m; i++, j += 2) { /* { dg-optimized "counted its iterations ahead" } */
    a[i] = b[j] * 3;
    if (i + m >= 200)
      break;
    c[i] = b[j + 1];
  }
  d[0] = i, d[1] = j;
}

LOOP(unsigned, until_a_value) {
  for (int i = 0; i < n; i++) { /* { dg-missed "more than one exit" } */
    a[i] = b[i] * 3;
    if (c[i] % 512 == 0)
      break;
    d[i] = 1;
  }
}
