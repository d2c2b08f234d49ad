/* Near miss: addresses in another address space are left alone. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

struct row { int first, rest[2]; };

int segment(__seg_gs struct row *rows, int i) {
  *(__seg_gs volatile int *)0x1000 = 1;
  *(__seg_gs volatile int *)0x1004 = 2;
  return rows[i - 1].first + rows[i].first + rows[i + 1].first;
}
/* { dg-bogus "shared base" "" { target *-*-* } 0 } */
/* { dg-final { scan-assembler-times "%gs:" 5 } } */
