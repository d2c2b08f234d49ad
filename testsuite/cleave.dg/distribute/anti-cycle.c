/* A cycle that only an anti-dependence closes is broken by reading early. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, look_ahead) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*(distributed|reordered)" } */
    a[i] = b[i] * c[i];
    b[i] = a[i] * a[i + 1] + d[i];
  }
}

LOOP_RESTRICT(unsigned, look_past_a_strip) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*(distributed|reordered)" } */
    a[i] = b[i] + c[i];
    b[i] = a[i] * a[i + 1] + a[i + 257];
  }
}

/* The near miss: looking behind is a flow dependence. */
LOOP(unsigned, look_behind) {
  for (int i = 2; i < n; i++) { /* { dg-missed "cleave: loop left alone" } */
    a[i] = b[i - 1] * 3;
    b[i] = a[i] * a[i - 2];
  }
}
