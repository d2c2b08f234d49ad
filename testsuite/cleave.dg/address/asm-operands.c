/* An asm operand moves to a base only if it had a register and an offset before. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os" } */
#include "support/test.h"

struct device { char gap[4096]; int a, b, c, d; };

void through_pointer(struct device *d) {
  __asm__ volatile("near %0" : "+m"(d->a)); /* { dg-optimized "cleave: shared base d \\+ 4... among 4 uses" } */
  __asm__ volatile("near %0" : "+m"(d->b));
  __asm__ volatile("near %0" : "=m"(d->c));
  __asm__ volatile("near %0" : : "m"(d->d));
}

void on_stack(void) {
  struct device local;
  __asm__ volatile("kept %0" : "=m"(local.a));
  __asm__ volatile("kept %0" : "=m"(local.b));
  __asm__ volatile("kept %0" : "=m"(local.c));
}
/* { dg-final { scan-assembler-times {near -?[0-9]?[0-9]?\(%r..\)} 4 } } */
/* { dg-final { scan-assembler-times {kept [0-9]+\(%rsp\)} 3 } } */
