/* A base into one local must not outlive it: another may be given its slot. */
/* { dg-do run } */
/* { dg-options "-Os -fplugin-arg-cleave-force" } */
#include "support/test.h"

KERNEL void fill(int (*rows)[3], int value) {
  for (int i = 0; i < 8; i++)
    rows[i][0] = value + i;
}

KERNEL int scopes(int i) {
  int sum = 0;
#pragma GCC unroll 2
  for (int round = 0; round < 2; round++) {
    {
      int first[8][3];
      fill(first, 10);
      first[i][1] = first[i - 1][0] + first[i + 1][0];
      sum += first[i][1];
    }
    {
      int second[8][3];
      fill(second, 100);
      sum += second[i - 1][0] + second[i + 1][0];
    }
  }
  return sum;
}

int main(void) { CHECK(scopes(3) == 2 * (26 + 206)); }
