/* Object sizes and bounds warnings see the addresses as they were written. */
/* { dg-do compile } */
/* { dg-options "-O2 -Wall -fplugin-arg-cleave-force" } */
#include "support/test.h"

struct { char name[8]; int rows[8][3]; } record;
void wrong_size(void);

int sizes(int i) {
  if (__builtin_object_size(&record.name[2], 1) != 6)
    wrong_size();
  record.rows[8][0] = 1; /* { dg-warning "above array bounds" } */
  return record.rows[i - 1][0] + record.rows[i][1] + record.rows[i + 1][2];
}
/* { dg-optimized "cleave: shared base &record" "" { target *-*-* } 0 } */
/* { dg-final { scan-assembler-not "wrong_size" } } */
