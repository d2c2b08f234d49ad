/* Neighbouring constants that are added to different variables become one. */
/* { dg-do run } */
/* { dg-options "-Os -g -fplugin-arg-cleave-force" } */
#include "support/test.h"

#define CELL(variable, offset) (*(volatile uint32_t *)(DEVICE + (offset) + (variable)))

KERNEL uint32_t swap(uintptr_t x, uintptr_t y, uintptr_t z, uint32_t value) {
  uint32_t old = CELL(x, 12);
  CELL(y, 4) = value; /* { dg-optimized "cleave: shared addend 0x..013004 among 3 sums" } */
  CELL(z, 8) += old;
  return old;
}

/* Near misses: one sum is also returned, and one is stored through itself. */
KERNEL uintptr_t escapes(uintptr_t x, uintptr_t y) {
  CELL(x, 4) = 1; /* { dg-bogus "shared addend" } */
  CELL(y, 8) = 2;
  return DEVICE + 8 + y;
}

KERNEL void points_to_itself(uintptr_t x, uintptr_t y) {
  CELL(x, 0) = 1; /* { dg-bogus "shared addend" } */
  void *volatile *cell = (void *volatile *)(DEVICE + 8 + y);
  *cell = (void *)cell;
}

int main(void) {
  MAP_DEVICE(256);
  for (int i = 0; i < 64; i++)
    REG(4 * i) = i;
  CHECK(swap(16, 64, 128, 99) == 7 && REG(68) == 99 && REG(136) == 34 + 7);
  CHECK(REG(64) == 16 && REG(132) == 33);
  CHECK(escapes(16, 32) == DEVICE + 40 && REG(20) == 1 && REG(40) == 2);
  points_to_itself(0, 16);
  CHECK(*(volatile uintptr_t *)(DEVICE + 24) == DEVICE + 24);
}
