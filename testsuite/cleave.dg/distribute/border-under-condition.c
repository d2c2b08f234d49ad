/* A border decides a test only where the test is reached. Elsewhere its operands are not computed,
   and what it guards must not run. */
/* { dg-do run } */
/* { dg-options "-O1 -fplugin-arg-cleave-force" } */
#include "../support/pages.h"

enum { BYTES = 65536, ELEMENTS = BYTES / sizeof(int) };

__attribute__((noipa)) void ahead(int n, const int *restrict wanted, const int *restrict in,
                                  int *restrict out) {
  int last = 7;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: split off the borders" } */
    if (wanted[i]) {
      out[i] = last;
      if (i + 2 < n)
        last += in[i + 2];
      out[i] += last;
    }
}

int main(void) {
  int *wanted = fenced(BYTES), *in = fenced(BYTES), *out = fenced(BYTES);
  wanted[0] = 1;
  for (int n = 3; n < 100; n++) {
    in[ELEMENTS - n + 2] = n;
    ahead(n, wanted, in + ELEMENTS - n, out);
    if (out[0] != 14 + n)
      abort();
  }
  return 0;
}
