/* Without force, at -O2: a split is made where it makes vector loops, and nowhere else.
   Without vectors no split pays, so there it is forced. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_float } } } */
#include "../support/kernels.h"

LOOP(float, backward_flow) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] * 0.5f + c[i];
    b[i] = c[i] - d[i] * d[i];
  }
}

/* Two recurrences overlap in one loop, and would not in two. */
LOOP_RESTRICT(float, two_recurrences) {
  float left = 0, right = 0;
  for (int i = 0; i < n; i++) { /* { dg-missed "cleave: loop left alone" "" { target vect_float } } */
    a[i] = left = left * 0.5f + c[i];
    b[i] = right = right * 0.25f + d[i];
  }
}

/* The multiplication hides behind the recurrence's latency. */
LOOP_RESTRICT(float, hidden_work) {
  float gain = 0;
  for (int i = 0; i < n; i++) { /* { dg-missed "cleave: loop left alone" "" { target vect_float } } */
    gain = gain * 0.9f + 0.1f;
    a[i] = b[i] * gain;
  }
}
