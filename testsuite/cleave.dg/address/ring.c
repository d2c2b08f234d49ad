/* An element's address, which GCC computes again after each join, is computed once. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

struct ring { uint8_t data[64]; uint16_t head, tail, dropped, peak; };
struct serial { uint32_t open; struct ring rx[4]; };

KERNEL void advance(struct serial *s, unsigned port, unsigned count) {
  unsigned used = (s->rx[port].head - s->rx[port].tail) & 63;
  if (used + count > 63) {
    s->rx[port].dropped += count;
    count = 0;
  }
  if (used > s->rx[port].peak)
    s->rx[port].peak = used;
  s->rx[port].head = (s->rx[port].head + count) & 63;
}
/* { dg-optimized "cleave: shared base a computed address" "" { target *-*-* } 0 } */

int main(void) {
  static struct serial s;
  advance(&s, 2, 40);
  advance(&s, 2, 30);
  advance(&s, 3, 5);
  CHECK(s.rx[2].head == 40 && s.rx[2].dropped == 30 && s.rx[2].peak == 40 && s.rx[2].tail == 0);
  CHECK(s.rx[3].head == 5 && s.rx[3].peak == 0 && s.rx[1].head == 0);
}
