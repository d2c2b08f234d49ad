/* Two blocks of registers, too far apart for one base, get one each. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

KERNEL void start(uint32_t a, uint32_t b) {
  REG(0x0004) = a;
  REG(0x2004) = b;
  REG(0x0008) = b;
  REG(0x2008) = a;
  REG(0x0010) = a;
  REG(0x2010) = b;
}
/* { dg-optimized "cleave: shared base 0x700130.. among 3 uses" "" { target *-*-* } 0 } */
/* { dg-optimized "cleave: shared base 0x700150.. among 3 uses" "" { target *-*-* } 0 } */

int main(void) {
  MAP_DEVICE(0x2020);
  start(1, 2);
  CHECK(REG(0x0004) == 1 && REG(0x0008) == 2 && REG(0x0010) == 1);
  CHECK(REG(0x2004) == 2 && REG(0x2008) == 1 && REG(0x2010) == 2);
}
