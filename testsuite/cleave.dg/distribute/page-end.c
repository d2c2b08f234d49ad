/* Neither the guard nor the new loops may touch a byte that the original does not. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/pages.h"

enum { BYTES = 65536, ELEMENTS = BYTES / sizeof(unsigned) };

__attribute__((noipa)) void ahead(int n, unsigned *a, unsigned *b, const unsigned *c) {
  for (int i = 0; i < n - 1; i++) { /* { dg-optimized "cleave: .*(distributed|reordered)" } */
    a[i] = b[i] + c[i];
    b[i] = a[i] * a[i + 1];
  }
}

__attribute__((noipa)) void mirror(int n, unsigned *a, const unsigned *b, const unsigned *scale) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*split at" } */
    a[i] = a[n - 1 - i] * *scale + b[i];
}

int main(void) {
  unsigned *a = fenced(BYTES), *b = fenced(BYTES), *c = fenced(BYTES);
  for (int n = 1; n < 600; n++) {
    int last = ELEMENTS - n;
    ahead(n, a, b, c);
    ahead(n, a + last, b + last + 1, c + last + 1);
    mirror(n, a, b, c);
    mirror(n, a + last, b + last, c);
  }
  ahead(0, NULL, NULL, NULL);
  mirror(0, NULL, NULL, NULL);
  check_fences(a, BYTES), check_fences(b, BYTES), check_fences(c, BYTES);
  return 0;
}
