/* An exit whose test does not change is left to the guard. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST(unsigned, leaves_at_once) {
  for (int x = 0; x < n; x++) { /* { dg-optimized "cleave: (?!counted|removed)" } */
    c[x] = 5;
    if (m < 3)
      break;
    for (int y = 1; y < m; y++)
      a[y * n + x] += a[(y - 1) * n + x];
  }
}

NEST(unsigned, leaves_on_data) {
  for (int x = 0; x < n; x++) { /* { dg-bogus "cleave: \[^l]" } */
    if (a[x] % 5 == 0)
      break;
    for (int y = 1; y < m; y++)
      a[y * n + x] += a[(y - 1) * n + x];
  }
}
