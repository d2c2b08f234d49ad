/* Loops that still have their exit test at the top, as GCC 15 leaves those up to std::vector::size. */
/* { dg-do run } */
/* { dg-options "-O2 -fno-tree-ch -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_int } } } */
#include "../support/kernels.h"

LOOP(unsigned, backward_flow) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * d[i];
  }
}

/* What is used afterwards is what the last test saw: a counter, a sum, a copy and a constant. */
LOOP_RESTRICT(unsigned, live_out) {
  int i = m, size = opaque(n + 4 - m);
  unsigned sum = 1, last = 2, before = 3, ran = 0;
  for (; i < n; i++) { /* { dg-optimized "cleave: removed 1 check" } */
    if (i >= size)
      check_failed(1);
    before = last;
    last = b[i];
    a[i] = sum += last;
    ran = 1;
  }
  d[0] = i, d[1] = sum, d[2] = last, d[3] = before, d[4] = ran;
}

struct view {
  unsigned *data;
  int size;
};

/* The guard loads from VIEW, which is null if the loop does not run. */
__attribute__((noipa)) static void triple(int n, unsigned *restrict a, const struct view *view) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: removed 1 check" } */
    if (i >= view->size)
      check_failed(1);
    a[i] = view->data[i] * 3;
  }
}

LOOP_RESTRICT(unsigned, loads_in_the_body) {
  struct view view = {b, n + m};
  triple(n, a, n > 0 ? &view : NULL);
  for (int i = 0; i < n; i++)
    if (a[i] != b[i] * 3 || a[n] == b[n] * 3)
      abort();
}

/* The near miss: the last pass through the top stores too. */
LOOP_RESTRICT(unsigned, work_before_the_test) {
  for (int i = 1; a[i] = b[i - 1] + c[i], i < n; i++) /* { dg-bogus "optimized: cleave: dist" "" { target vect_int } } */
    b[i] = c[i] * d[i];
}
