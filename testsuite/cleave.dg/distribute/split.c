/* A dependence that turns round at one iteration is removed by splitting the range there. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(float, weak_zero_read) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[n / 2] * 0.5f + b[i];
}

/* The point may lie before, inside or after the range. */
LOOP_RESTRICT(unsigned, point_anywhere) {
  int point = m * n / 2;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[point] * 3 + b[i];
}

LOOP_RESTRICT(unsigned, weak_zero_strided) {
  for (int i = 0; i < n; i++)
    a[2 * i] = a[n] * 3 + b[i];
}

LOOP(float, weak_crossing) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[n - 1 - i] * 0.5f + b[i];
}

LOOP_RESTRICT(unsigned, crossing_anywhere) {
  int sum = m * n / 2;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[sum - i] * 3 + b[i];
}

LOOP(unsigned, crossing_while_falling) {
  for (int i = n - 1; i >= 0; i--) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[n - i] * 3 + b[i];
}

/* The near miss: the element that is read is written in every iteration. */
LOOP_RESTRICT(unsigned, no_single_point) {
  for (int i = 0; i < n; i++) /* { dg-bogus "split at" } */
    a[i] = a[i / 2] * 3 + b[i];
}
