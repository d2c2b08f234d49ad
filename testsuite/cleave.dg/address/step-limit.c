/* Past the limit on work, the function compiles as it would without the pass. */
/* { dg-do compile } */
/* { dg-options "-Os -fplugin-arg-cleave-max-address-steps=3" } */
#include "support/test.h"

void start(int x) { /* { dg-missed "cleave: stopped looking for bases: more than max-address-steps=3" } */
  REG(4) = x;
  REG(8) = x;
  REG(12) = x;
}
/* { dg-bogus "shared base" "" { target *-*-* } 0 } */
