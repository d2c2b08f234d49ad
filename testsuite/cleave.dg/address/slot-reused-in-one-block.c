/* With no call or branch between two lives of a local, only its clobber ends the first base. If that
   base served the second life too, GCC would see no mention of `first` there, and give its slot to
   `second` as well. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
#include "support/test.h"

KERNEL int lives(int i, int j, int k, int l) {
  int sum = 0;
#pragma GCC unroll 2
  for (int round = 0; round < 2; round++) {
    int second[8][3];
    if (round == 1)
      second[k][0] = 100;
    {
      int first[8][3];
      if (round == 0)
        __asm__ volatile("" : : "r"(first));
      first[i - 1][0] = 1; /* { dg-optimized "cleave: shared base &first" } */
      first[i + 1][0] = 2;
      sum += first[j - 1][0] + first[j + 1][0];
    }
    if (round == 1)
      sum += second[l][0];
  }
  return sum;
}

int main(void) { CHECK(lives(3, 3, 2, 2) == 3 + 3 + 100); }
