/* Between two wraps a position in a ring is a counter. The original loop does the wrapping. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, by_a_branch) {
  int size = 70 + m, at = 60;
  for (int i = 0; i < n; i++) { /* { dg-optimized "split it at the wraps of 1 ring" } */
    a[i] = b[i] + c[at];
    c[at] = a[i] * 3;
    if (++at == size)
      at = 0;
  }
  d[0] = at;
}

/* A negative M begins outside the ring. */
LOOP(unsigned, by_a_remainder) {
  for (int i = 0; i < n; i++) /* { dg-optimized "split it at the wraps of 1 ring" } */
    a[i] = b[i] + c[(i + m) % 100];
}

/* Only some values of M make the masks runs of bits. */
LOOP(unsigned, by_masks) {
  unsigned mask = 127 + (m & 2), from = 5, to = 100;
  for (int i = 0; i < n; i++) { /* { dg-optimized "split it at the wraps of 2 rings" } */
    a[i] = c[from];
    d[to] = b[i];
    from = (from + 1) & mask;
    to = (to + 1) & mask;
  }
}

/* Each turn would be too short to pay for the guard. */
LOOP(unsigned, short_ring) {
  for (int i = 0; i < n; i++) /* { dg-bogus "wraps" } */
    a[i] = b[i] + c[i % 7];
}

/* The data decide when this one wraps. */
LOOP(unsigned, uneven) {
  unsigned at = 0;
  for (int i = 0; i < n; i++) { /* { dg-bogus "wraps" } */
    a[i] = c[at];
    if ((at += b[i] & 3) >= 200)
      at = 0;
  }
}
