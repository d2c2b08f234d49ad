/* Rows of an in-place sweep run together, each behind the last. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_float } } } */
#include "../support/kernels.h"

NEST_RESTRICT(float, sweep) {
  for (int y = 1; y < n; y++) /* { dg-optimized "cleave: skewed" } */
    for (int x = 1; x < m - 1; x++)
      a[y * m + x] = ((a[y * m + x - 1] * 0.5f + b[x]) * 0.5f + a[(y - 1) * m + x + 1]) * 0.25f;
}

/* The near miss: a row starts with the end of the one before. */
NEST_RESTRICT(float, mirrored) {
  for (int y = 1; y < n; y++) /* { dg-bogus "skewed" } */
    for (int x = 1; x < m - 1; x++)
      a[y * m + x] = (a[y * m + x - 1] * 0.5f + a[(y - 1) * m + m - 1 - x]) * 0.25f;
}
