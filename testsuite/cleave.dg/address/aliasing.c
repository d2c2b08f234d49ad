/* Accesses through a base still meet the other names of the same memory. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
#include "support/test.h"

union cell { uint32_t word; uint16_t half[2]; float real; };
union cell cells[8][3];

KERNEL uint32_t pun(int i, int j, uint32_t *p) {
  cells[i - 1][0].real = 1.0f; /* { dg-optimized "cleave: shared base &cells" } */
  cells[i + 1][0].word = 5;
  *p = 7;
  cells[2][1].word = 9;
  return cells[j][0].word + cells[i + 1][0].word + cells[i][1].word;
}

int main(void) {
  uint32_t other;
  CHECK(pun(2, 1, &cells[3][0].word) == 0x3f800000 + 7 + 9);
  cells[4][1].word = 1;
  CHECK(pun(4, 5, &other) == 5 + 5 + 1);
}
