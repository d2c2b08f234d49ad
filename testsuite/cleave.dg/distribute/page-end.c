/* Neither the guard nor the new loops may touch a byte that the original does not. */
/* { dg-do run } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-require-effective-target mmap } */
#include <stdlib.h>
#include <sys/mman.h>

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

/* Readable memory with an unmapped region on either side. */
static unsigned *fenced(void) {
  char *all = mmap(NULL, 3 * BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + BYTES, BYTES, PROT_READ | PROT_WRITE))
    abort();
  return (unsigned *)(all + BYTES);
}

int main(void) {
  unsigned *a = fenced(), *b = fenced(), *c = fenced();
  for (int n = 1; n < 600; n++) {
    int last = ELEMENTS - n;
    ahead(n, a, b, c);
    ahead(n, a + last, b + last + 1, c + last + 1);
    mirror(n, a, b, c);
    mirror(n, a + last, b + last, c);
  }
  ahead(0, NULL, NULL, NULL);
  mirror(0, NULL, NULL, NULL);
  return 0;
}
