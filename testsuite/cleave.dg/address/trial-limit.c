/* Past the limit on trials, what is untried is left as it was. */
/* { dg-do compile { target size_trials } } */
/* { dg-options "-Os -fplugin-arg-cleave-max-address-trials=1" } */
#include "support/test.h"

#define CELL(variable, offset) (*(volatile uint32_t *)(DEVICE + (offset) + (variable)))
struct far { char gap[5000]; volatile int a, b, c, d; };

void start(struct far *p, uintptr_t x, uintptr_t y) { /* { dg-missed "cleave: stopped trying changes to addresses: more than max-address-trials=1 trials" } */
  CELL(x, 4) = CELL(y, 8);
  p->a = x, p->b = y, p->c = x, p->d = y;
}
/* { dg-bogus "shared base" "" { target *-*-* } 0 } */
