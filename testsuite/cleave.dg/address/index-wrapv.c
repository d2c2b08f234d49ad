/* Near miss: with -fwrapv a signed index may wrap too. */
/* { dg-do compile } */
/* { dg-options "-Os -fwrapv -fplugin-arg-cleave-force" } */
#include "support/test.h"

/* { dg-require-effective-target lp64 } */
int around(const int (*rows)[3], int i) {
  return rows[i - 1][0] + rows[i][0] + rows[i + 1][0]; /* { dg-bogus "shared base" } */
}
