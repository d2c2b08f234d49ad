/* Subscripts and counters that wrap are not affine. */
/* { dg-do run } */
/* { dg-options "-O2 -fwrapv -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, wrapping_int_is_guarded) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i + m] = b[i + m - 1] + c[i];
    b[i + m] = c[i] * d[i];
  }
}

LOOP_RESTRICT(unsigned, byte_subscript) {
  unsigned char j = m;
  for (int i = 0; i < n; i++, j++) {
    a[i] = b[j] + b[(unsigned char)(j + 200)];
    b[j] = c[i] * d[i];
  }
}

LOOP_RESTRICT(unsigned, signed_byte_subscript) {
  for (int i = 0; i < n; i++) {
    a[i] = b[(signed char)(i - 1)] + b[(signed char)(i + 1)];
    b[(signed char)i] = c[i] * d[i];
  }
}

LOOP_RESTRICT(unsigned, counter_passes_zero) {
  unsigned first = -100u;
  for (unsigned i = first; i != first + abs(n); i++) {
    a[(int)i] = b[(int)(i - 1)] + i;
    b[(int)i] = c[(int)i] * 5;
  }
}

/* With m = 0 this runs 256 times, one more than its counter can hold. */
LOOP_RESTRICT(unsigned, full_circle) {
  unsigned char count = m;
  int i = 0;
  do {
    a[i] = b[i - 1] + count;
    b[i] = c[i] * d[i];
    i++;
  } while (--count); /* { dg-optimized "cleave: .*(distributed into|reordered)" } */
}
