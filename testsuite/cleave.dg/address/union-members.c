/* Through two bases, a float and a word of one union must still be known to overlap. Otherwise the
   first two stores would look dead. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
#include "support/test.h"

union cell { uint32_t word; float real; };
union cell cells[8][3];

KERNEL uint32_t bits(int i, int j) {
  cells[j - 1][0].real = 1.0f; /* { dg-optimized "cleave: shared base &cells" } */
  cells[j + 1][0].real = 2.0f;
  const uint32_t first = cells[i - 1][0].word; /* { dg-optimized "cleave: shared base &cells" } */
  const uint32_t second = cells[i + 1][0].word;
  cells[j - 1][0].real = 3.0f;
  cells[j + 1][0].real = 4.0f;
  return first ^ second;
}

int main(void) { CHECK(bits(3, 3) == (0x3f800000 ^ 0x40000000)); }
