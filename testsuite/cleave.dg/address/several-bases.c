/* Two blocks of registers, too far apart for one base, get one each. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

KERNEL void start(uint32_t a, uint32_t b) {
  REG(0x00004) = a;
  REG(0x40004) = b;
  REG(0x00008) = b;
  REG(0x40008) = a;
  REG(0x00010) = a;
  REG(0x40010) = b;
}
/* { dg-optimized "cleave: shared base 0x..0130.. among 3 uses" "" { target { ! stock_shares_pages } } 0 } */
/* { dg-optimized "cleave: shared base 0x..0530.. among 3 uses" "" { target { ! stock_shares_pages } } 0 } */

int main(void) {
  MAP_DEVICE(0x40020);
  start(1, 2);
  CHECK(REG(0x00004) == 1 && REG(0x00008) == 2 && REG(0x00010) == 1);
  CHECK(REG(0x40004) == 2 && REG(0x40008) == 1 && REG(0x40010) == 2);
}
