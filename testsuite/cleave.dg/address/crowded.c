/* Near miss: every saved register is taken, so a base across the calls would be spilled. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os -fplugin-arg-cleave-dump=address" } */
#include "support/test.h"

long next(void);
void use(long, long, long, long, long, long);

void crowded(void) {
  long a = next(), b = next(), c = next(), d = next(), e = next(), f = next();
  REG(0) = 1;
  next();
  REG(4) = 2;
  next();
  REG(8) = 3;
  use(a, b, c, d, e, f);
}
/* { dg-bogus "shar(ed|ing) base" "" { target *-*-* } 0 } */
/* { dg-final { scan-rtl-dump {not sharing base 0x700130.. among 3 uses: it would not pay for its register} "cleave-address-base" } } */
