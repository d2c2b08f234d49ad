/* Constants that are near each other come from one base, though they are not addresses. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

static uint32_t sum;

KERNEL void send(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  sum = sum * 31 + (a ^ b << 4 ^ c << 8 ^ d << 12);
}

KERNEL void near(void) { /* { dg-optimized "cleave: shared base 0x5a3c120." "" { target arm*-*-* } .+1 } */
  send(0x5a3c1200, 0x5a3c1201, 0x5a3c1204, 0x5a3c1206);
}

/* Near miss: each of these is as cheap as an addition. */
KERNEL void small(void) { send(1, 2, 5, 7); } /* { dg-bogus "shared base" } */

int main(void) {
  near();
  CHECK(sum == (0x5a3c1200u ^ 0x5a3c1201u << 4 ^ 0x5a3c1204u << 8 ^ 0x5a3c1206u << 12));
  sum = 0;
  small();
  CHECK(sum == 0x7521);
}
