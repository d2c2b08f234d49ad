/* Rising, falling, strided, unsigned and pointer counters, and several at once. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

LOOP(unsigned, falling) {
  for (int i = n - 1; i >= 0; i--) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i + 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, strided) {
  for (int i = 3; i < n; i += 3) { /* { dg-optimized "cleave: .*distributed into 2 loops" "" { target { ! thumb1 } } } */
    a[i] = b[i - 3] + c[i];
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, unsigned_counter) {
  for (unsigned i = 1; i < (unsigned)abs(n); i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, size_t_falling) {
  for (size_t i = abs(n); i-- > 0;) { /* { dg-optimized "cleave: .*distributed into" } */
    a[i] = b[i + 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, pointers) {
  for (unsigned *end = a + abs(n); a != end; a++, b++, c++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    *a = b[-1] + *c;
    *b = *c * 5;
  }
}

/* From GCC 15 the loads that walk down with gaps stay scalar, in a loop of their own. */
LOOP(unsigned, two_counters) {
  for (int i = 1, j = 2 * n; i < n; i++, j -= 2) { /* { dg-optimized "cleave: .*distributed into \[23\] loops" } */
    a[i] = b[i - 1] + c[j];
    b[i] = d[j] * i + j;
  }
}

LOOP(unsigned, inclusive_bounds) {
  for (int i = m; i <= n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, tested_at_the_bottom) {
  int i = 0;
  do {
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  } while (++i < n); /* { dg-optimized "cleave: .*distributed into 2 loops" } */
}

LOOP_RESTRICT(unsigned, constant_count) {
  for (int i = 1; i < 300; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

/* The near miss: the trip count is not known on entry. */
LOOP_RESTRICT(unsigned, until_a_value) {
  for (int i = 1; c[i] & 7; i++) { /* { dg-missed "cleave: .*iterations cannot be computed" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}
