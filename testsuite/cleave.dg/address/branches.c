/* Neither access dominates the other, so for size the base goes before the branch. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

int cells[8][11];

KERNEL int step(int y, int x, int way) {
  if (way > 0)
    return cells[y + 1][x] + 1; /* { dg-optimized "cleave: shared base &cells .* among 3 uses" "" { target *-*-* } 0 } */
  if (way < 0)
    return cells[y - 1][x] * 3;
  return -cells[y][x + 1];
}

int main(void) {
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 11; x++)
      cells[y][x] = 100 * y + x;
  CHECK(step(3, 4, 1) == 405 && step(3, 4, -1) == 612 && step(3, 4, 0) == -305);
  /* The base may lie outside the array on a path that does not go there. */
  CHECK(step(0, 0, 1) == 101 && step(7, 9, 0) == -710);
}
