/* A long set-up routine is planned in slices, well within the limit on work. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

KERNEL void settle(void) {}

#define SET(n) REG(4 * ((n) * 37 % 512)) = x + (n);
#define SET4(n) SET(n) SET(n + 1) SET(n + 2) SET(n + 3)
#define SET16(n) SET4(n) SET4(n + 4) SET4(n + 8) SET4(n + 12) settle();
#define SET64(n) SET16(n) SET16(n + 16) SET16(n + 32) SET16(n + 48)

KERNEL void set_up(uint32_t x) { SET64(0) SET64(64) SET64(128) SET64(192) } /* { dg-optimized "cleave: shared base 0x" } */
/* { dg-bogus "stopped looking" "" { target *-*-* } 0 } */

int main(void) {
  MAP_DEVICE(2048);
  set_up(1000);
  for (unsigned n = 0; n < 256; n++)
    CHECK(REG(4 * (n * 37 % 512)) == 1000 + n);
}
