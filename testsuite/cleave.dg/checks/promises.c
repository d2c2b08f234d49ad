/* An exit to __builtin_unreachable is a promise, not a check. It needs no test at run time, and is no
   reason to copy the loop. From GCC 15, std::vector::size has one. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" { target { ! vect_int } } } */
#include "../support/kernels.h"

#define PROMISE(condition) ((condition) ? (void)0 : __builtin_unreachable())

LOOP(unsigned, beside_a_check) {
  int size = opaque(n + m), room = opaque(n + 1);
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: removed 1 check," } */
    PROMISE(i < room);
    if (i >= size)
      check_failed(1);
    a[i] = b[i] * 3;
  }
}

/* No guard could test this one. */
LOOP(unsigned, about_data) {
  unsigned most = opaque(-1);
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    PROMISE(c[i] <= most);
    b[i] = c[i] * d[i];
  }
}

LOOP(unsigned, with_a_peeled_iteration) {
  unsigned most = opaque(-1);
  for (int i = 0, last = n; i < n; last = i++) { /* { dg-optimized "cleave: peeled 1 iteration" } */
    PROMISE(b[i] <= most);
    a[i] = b[i] + b[last];
  }
}

/* The near miss: there is nothing to remove. */
LOOP(unsigned, alone) {
  int room = opaque(n + 1);
  for (int i = 1; i < n; i++) { /* { dg-bogus "removed" } */
    PROMISE(i < room);
    a[i] = a[i - 1] * 3;
  }
}
