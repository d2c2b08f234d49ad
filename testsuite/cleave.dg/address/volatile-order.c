/* Volatile accesses keep their number, width and order. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os" } */
#include "support/test.h"

void sequence(void) {
  REG(8) = 1; /* { dg-optimized "cleave: shared base 0x7001300. among 5 uses" } */
  *(volatile uint8_t *)(uintptr_t)(DEVICE + 1) = 2;
  *(volatile uint8_t *)(uintptr_t)DEVICE = 3;
  REG(8) = 1;
  *(volatile uint16_t *)(uintptr_t)(DEVICE + 4) = 4;
}
/* { dg-final { scan-assembler {movl\t\$1, \S+\s+movb\t\$2, \S+\s+movb\t\$3, \S+\s+movl\t\$1, \S+\s+movw\t\$4, \S+\s+ret} } } */
