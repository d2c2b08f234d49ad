/* For speed, a base is shared only outside loops, and only if it saves instructions. */
/* { dg-do compile } */
/* { dg-options "-O2 -fplugin-arg-cleave-dump=address" } */
#include "support/test.h"

extern int frame[24][12];

int once(int y, int x) {
  return frame[y - 1][x] + frame[y + 1][x] + frame[y][x - 1] + frame[y][x + 1]; /* { dg-optimized "cleave: shared base &frame .* instructions" } */
}

int gather(const int *ys, const int *xs, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int y = ys[i], x = xs[i];
    sum += frame[y - 1][x] + frame[y + 1][x] + frame[y][x - 1] + frame[y][x + 1];
    /* { dg-bogus "shared base" "" { target *-*-* } .-1 } */
  }
  return sum;
}

void only_shorter(int x) {
  REG(0) = x; /* { dg-bogus "shared base" "" { target x86_64-*-* } } */
  REG(4) = x;
  REG(8) = x;
}
/* { dg-final { scan-tree-dump {not sharing base [^\n]* has loops} "cleave-address" } } */
