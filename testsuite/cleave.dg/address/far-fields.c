/* Fields beyond the reach of a short offset are reached from a nearer base. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

struct endpoint { uint8_t packet[4160], state, retries, toggle, stalled, address, pending; };

KERNEL void done(struct endpoint *e, int acked) {
  if (acked) {
    e->toggle ^= 1;
    e->retries = 0;
    e->address = e->pending;
  } else if (++e->retries > 3) {
    e->stalled = 1;
  }
  e->state = 2;
}
/* { dg-optimized "cleave: shared base e \\+ 416. among" "" { target x86_64-*-* } 0 } */

int main(void) {
  static struct endpoint e;
  e.pending = 9;
  for (int n = 1; n <= 4; n++) {
    done(&e, 0);
    CHECK(e.retries == n && e.stalled == (n > 3) && e.state == 2 && e.address == 0);
  }
  done(&e, 1);
  CHECK(e.retries == 0 && e.toggle == 1 && e.address == 9 && e.packet[4159] == 0);
}
