/* A base into the frame, which GCC must not fold back after register allocation. */
/* { dg-do run } */
/* { dg-options "-Os -save-temps" } */
#include "support/test.h"

struct message { uint8_t payload[2304]; uint16_t kind; volatile uint8_t a, b, c, d; uint32_t stamp; };

KERNEL int send(const struct message *m) {
  return m->kind == 7 && m->a == 5 && m->b == 0 && m->c == 1 && m->d == 2 && m->stamp == 77;
}

KERNEL int report(uint8_t a, uint32_t stamp) {
  struct message m;
  m.kind = 7;
  m.a = a;
  m.b = 0;
  m.c = 1;
  m.d = 2;
  m.stamp = stamp;
  return send(&m);
}
/* { dg-optimized "cleave: shared base the frame" "" { target x86_64-*-* } 0 } */
/* { dg-final { scan-assembler-not {mov[bwl]\t[^\n]*23[0-9][0-9]\(%rsp\)} } } */

int main(void) { CHECK(report(5, 77)); }
