/* Tests and clamps on a counter leave the interior of its range. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

LOOP(float, clamped) {
  for (int i = 0; i < n; i++) /* { dg-optimized "split off the borders of 1 loop" } */
    a[i] = b[GREATER(i - 1, 0)] + b[LESSER(i + 1, n - 1)];
}

LOOP(float, periodic) {
  for (int i = 0; i < n; i++) /* { dg-optimized "split off the borders of 1 loop" "" { target { ! helium } } } */
    a[i] = b[i + 2 >= n ? i + 2 - n : i + 2] - b[i];
}

LOOP(float, reflected) {
  for (int i = 0; i < n; i++) /* { dg-optimized "split off the borders of 1 loop" } */
    a[i] = b[i < 2 ? 2 - i : i - 2] + b[__builtin_abs(i - 1)];
}

/* The borders may be wider than the range. */
LOOP(unsigned, padded) {
  for (int i = 0; i < n; i++) /* { dg-optimized "split off the borders of 1 loop" } */
    a[i] = i + 20 * m >= 0 && i + 20 * m < n ? b[i + 20 * m] : 0;
}

/* The variable passes from each part to the next. */
LOOP(unsigned, carried_across) {
  unsigned sum = 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "split off the borders of 1 loop" } */
    sum += b[i];
    if (i >= m)
      sum ^= c[i - m];
    a[i] = c[i] * 3;
  }
  d[0] = sum;
}

LOOP(float, only_inside) {
  for (int i = 0; i < n; i++) /* { dg-optimized "made tests into the bounds of 1 loop" } */
    if (i + m >= 2 && i + m < n)
      a[i] = b[i + m] * 3;
}

/* The test is on data too, so no range is without it. */
LOOP(unsigned, on_data) {
  for (int i = 0; i < n; i++) /* { dg-bogus "borders|into the bounds" } */
    if (i + (b[i] & 3) < (unsigned)n)
      a[i] = c[i];
}

/* No iteration may store if none passes the test. */
LOOP(unsigned, accumulator_in_memory) {
  for (int i = 0; i < n; i++)
    if (i > 500 * m)
      a[0] += b[i];
}
