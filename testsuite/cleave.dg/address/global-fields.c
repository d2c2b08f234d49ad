/* The address of a global is formed once, not on each branch. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

struct { uint32_t counts[6]; } stats;

KERNEL void count(unsigned status) {
  if (status & 1) stats.counts[2]++;
  if (status & 2) stats.counts[1]++;
  if (status & 4) stats.counts[3]++;
  if (status & 8) stats.counts[0]++;
  if (status & 16) stats.counts[5]++;
  if (status & 32) stats.counts[4]++;
}
/* { dg-optimized "cleave: shared base (&stats|the section anchor)" "" { target *-*-* } 0 } */

int main(void) {
  static const unsigned bit_of[] = {3, 1, 0, 2, 5, 4};
  for (unsigned bit = 0; bit < 6; bit++)
    for (unsigned n = 0; n <= bit; n++)
      count(1u << bit);
  for (int i = 0; i < 6; i++)
    CHECK(stats.counts[i] == bit_of[i] + 1);
}
