/* From GCC 15 the vectorizer reads past the end of an array that is walked down with gaps. The
   recurrence keeps the original loop from it, so a split must not hand it the rest. */
/* { dg-do run } */
/* { dg-options "-O3 -fno-vect-cost-model -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/pages.h"

enum { BYTES = 65536, ELEMENTS = BYTES / sizeof(unsigned) };

__attribute__((noipa)) void down(int n, unsigned *restrict a, const unsigned *restrict b,
                                 unsigned *restrict c) {
  unsigned sum = 0;
  for (int i = n; i >= 3; i -= 4) { /* { dg-optimized "cleave: distributed into" } */
    a[i] = b[i - 1] ^ b[i];
    c[i] = sum = sum * 3 + i;
  }
}

int main(void) {
  static unsigned a[200], c[200];
  unsigned *end = (unsigned *)fenced(BYTES) + ELEMENTS;
  end[-1] = 5;
  for (int n = 3; n < 200; n++) {
    down(n, a, end - 1 - n, c);
    if (a[n] != 5 || c[n] != (unsigned)n)
      abort();
  }
  check_fences(end - ELEMENTS, BYTES);
}
