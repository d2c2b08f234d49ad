/* Registers named by neighbouring constants share a base, on every branch. */
/* { dg-do run } */
/* { dg-options "-Os -Wall -Wextra -fopt-info-optimized" } */
#include "support/test.h"

KERNEL int service(int next) {
  uint32_t status = REG(0x1c);
  int got = -1;
  if (status & 1) {
    REG(0x20) = 8;
    REG(0x18) = 9;
  }
  if (status & 2)
    got = REG(0x24) & 0xff;
  if (status & 4) {
    if (next >= 0)
      REG(0x28) = next;
    else
      REG(0x04) &= ~0x80u;
  }
  return got;
}
/* Which access of `service` is the first to change depends on the target. */
/* { dg-message {\.c:1?\d:\d+: optimized: cleave: shared base 0x..0130.. among \d+ uses, saving about \d+ bytes} "" { target { ! stock_shares_pages } } 0 } */

int main(void) {
  MAP_DEVICE(64);
  for (unsigned status = 0; status < 8; status++)
    for (int next = -1; next <= 5; next += 6) {
      REG(0x1c) = status;
      REG(0x24) = 0x1234;
      REG(0x04) = 0xff;
      REG(0x18) = REG(0x20) = REG(0x28) = 0;
      CHECK(service(next) == (status & 2 ? 0x34 : -1));
      CHECK(REG(0x20) == (status & 1 ? 8 : 0) && REG(0x18) == (status & 1 ? 9 : 0));
      CHECK(REG(0x28) == (status & 4 && next > 0 ? 5 : 0));
      CHECK(REG(0x04) == (status & 4 && next < 0 ? 0x7f : 0xff));
    }
}
