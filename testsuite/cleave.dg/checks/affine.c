/* Checks on affine subscripts are tested once, before the loop. One that fails must still fail at
   the same iteration, after the same stores. In each kernel, m decides whether one does. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
#include "../support/kernels.h"

#define CHECK(which, condition) ((condition) ? (void)0 : check_failed(which))

LOOP(unsigned, two_arrays) {
  int size_b = opaque(n + m), size_c = opaque(n + 2 - m);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 2 checks" } */
    CHECK(1, i < size_b);
    a[i] = b[i] * 3;
    CHECK(2, i < size_c);
    d[i] = c[i] + 1;
  }
}

LOOP(unsigned, unsigned_comparison) {
  size_t size = opaque(n + 2);
  int offset = opaque(m);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 1 check" } */
    CHECK(1, (size_t)(i + offset) < size);
    a[i] = b[i + offset] * 3;
  }
}

LOOP(unsigned, falling_subscript) {
  size_t size = opaque(n + 1);
  int top = opaque(n - 1 + m);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 1 check" } */
    CHECK(1, (size_t)(top - i) < size);
    a[i] = b[top - i] * 3;
  }
}

LOOP(unsigned, strided_subscript) {
  int size = opaque(2 * n + m - 1);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 1 check" } */
    CHECK(1, 2 * i + 1 < size);
    a[i] = b[2 * i] + b[2 * i + 1];
  }
}

LOOP(unsigned, then_distributed) {
  int size = opaque(n + m);
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: removed 1 check" } */
    a[i] = b[i - 1] + c[i];
    CHECK(1, i < size);
    b[i] = c[i] * d[i];
  }
}

NEST(unsigned, flattened_rows) {
  size_t size = opaque(n * m - n % 3 + 1);
  for (int y = 0; y < n; y++) /* { dg-optimized "cleave: .*removed . check" } */
    for (int x = 0; x < m; x++) {
      CHECK(1, (size_t)(y * m + x) < size);
      a[y * m + x] = b[y * m + x] * 3;
    }
}

/* The loop may overwrite the size that it checks against. */
LOOP(unsigned, size_in_memory) {
  d[5] = n + m;
  for (int i = 0; i < n; i++) {
    CHECK(1, (unsigned)i < d[5]);
    a[i] = b[i] % 700;
  }
}

/* The first and last iterations pass, but the subscript wraps in between. */
LOOP(unsigned, wraps_between_the_ends) {
  int size = opaque(250 + m);
  for (int i = 0; i < n; i++) { /* { dg-missed "cleave: .*cannot be decided" } */
    CHECK(1, (unsigned char)i < size);
    a[i] = b[(unsigned char)i] * 3;
  }
}

LOOP(unsigned, fails_at_one_iteration) {
  int forbidden = opaque(m * n / 4);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 1 check" } */
    CHECK(1, i != forbidden);
    a[i] = b[i] * 3;
  }
}

/* The subscript is data, which a scan can bound only if the length of its array is known. */
LOOP(unsigned, gathered) {
  unsigned size = opaque(254 + m);
  for (int i = 0; i < n; i++) { /* { dg-missed "cleave: .*cannot be decided" } */
    CHECK(1, c[i] % 256 < size);
    a[i] = b[c[i] % 256] * 3;
  }
}
