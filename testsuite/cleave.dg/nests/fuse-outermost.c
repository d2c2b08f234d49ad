/* Outermost loops that follow each other become one, with what stands between them. */
/* { dg-do run } */
/* { dg-options "-O2 -g -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, three_sums) {
  float bb = 0, cc = 1, bc = 0;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: fused the loop at line 8 with the next" } */
    bb += b[i] * b[i];
  float twice = 2 * bb;
  for (int i = 0; i < n; i++)
    cc += c[i] * c[i];
  for (int i = 0; i < n; i++)
    bc += b[i] * c[i];
  a[0] = bc * twice / cc;
  if (m > 0)
    a[1] = bb;
}

LOOP(unsigned, array_statements) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: fused the loop at line 21 with the next" } */
    a[i] = c[i] * 3;
  for (int i = 0; i < n; i++)
    b[i] = a[i] + d[i];
}

/* Near misses: the second loop needs the whole first sum, an element from a later iteration, or a
   store that comes after the first loop. */
LOOP(float, needs_the_sum) {
  float sum = 0;
  for (int i = 0; i < n; i++) /* { dg-bogus "fused" } */
    sum += b[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i] - sum;
}

LOOP(unsigned, reads_ahead) {
  for (int i = 0; i < n; i++) /* { dg-bogus "fused" } */
    a[i] = c[i] * 3;
  for (int i = 0; i < n; i++)
    b[i] = a[i + 1];
}

LOOP(unsigned, stores_between) {
  if (n <= 0)
    return;
  for (int i = 0; i < n; i++) /* { dg-bogus "fused" } */
    a[i] = c[i] * 3;
  a[n / 2] = 1;
  for (int i = 0; i < n; i++)
    b[i] = a[i] + d[i];
}
