/* CLEAVE_OFF holds for a function that GCC would inline or clone. */
/* { dg-do compile } */
/* { dg-options "-O3 -Wall -Wextra -fplugin-arg-cleave-force" } */
#include <cleave.h>

CLEAVE_OFF static inline void marked(int n, int *a, int *b, const int *c) {
  for (int i = 1; i < n; i++) { /* { dg-bogus "optimized: cleave" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * 3;
  }
}

static inline void unmarked(int n, int *a, int *b, const int *c) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[i] = b[i - 1] + c[i];
    b[i] = c[i] * 3;
  }
}

void caller(int *a, int *b, const int *c) {
  marked(1000, a, b, c);
  unmarked(1000, a, b, c);
}
