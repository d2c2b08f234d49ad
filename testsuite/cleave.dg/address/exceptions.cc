/* A base is set before a call that may throw, and is still right in the handler. */
/* { dg-do run } */
/* { dg-require-effective-target exceptions } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

struct Stats { char gap[4200]; int tried, failed, passed; };

KERNEL void attempt(int n) {
  if (n % 3 == 0)
    throw n;
}

KERNEL void record(Stats *s, int n) {
  try {
    attempt(n);
    s->passed++;
  } catch (int) {
    s->failed++;
  }
  s->tried++;
}
/* { dg-optimized "cleave: shared base (s|a computed address) " "" { target *-*-* } 0 } */

int main() {
  static Stats s;
  for (int n = 0; n < 7; n++)
    record(&s, n);
  CHECK(s.tried == 7 && s.failed == 3 && s.passed == 4);
}
