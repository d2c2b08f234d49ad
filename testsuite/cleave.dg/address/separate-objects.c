/* Near miss: different objects never share a base, wherever they are put. */
/* { dg-do compile } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

extern volatile int a, b, c;

void set(int x) { a = x; b = x; c = x; } /* { dg-bogus "shared base" } */

/* Only the offset may be shared. */
void equal(volatile int *p, volatile int *q) { p[1000] = 1; q[1001] = 2; } /* { dg-bogus "shared base \[^0\]" } */
