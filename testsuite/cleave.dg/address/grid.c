/* Neighbours in a grid are one computation and five offsets. */
/* { dg-do run } */
/* { dg-options "-Os -Wall -Wextra" } */
#include "support/test.h"

int32_t frame[24][12];

KERNEL int32_t blend(int y, int x) {
  return frame[y - 1][x] + 2 * frame[y + 1][x] + 3 * frame[y][x - 1] + 5 * frame[y][x + 1] - frame[y][x]; /* { dg-optimized "cleave: shared base &frame .* among 5 uses" } */
}

int main(void) {
  for (int y = 0; y < 24; y++)
    for (int x = 0; x < 12; x++)
      frame[y][x] = 100 * y + x;
  for (int y = 1; y < 23; y += 7)
    for (int x = 1; x < 11; x += 3)
      CHECK(blend(y, x) == 10 * (100 * y + x) + 100 + 2);
}
