/* A store to a computed place runs lane by lane, which keeps its own order. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
#include "../support/kernels.h"

LOOP_RESTRICT(float, last_one_stays) {
  for (int i = 0; i < n; i++) /* { dg-optimized "vectorized" "" { target x86_64-*-* } } */
    a[(i * i) & 7] = b[i] / (c[i] + 2) / (d[i] + 3);
}

/* In lanes, all the loads would come before all the stores. */
LOOP_RESTRICT(float, histogram) {
  for (int i = 0; i < n; i++) /* { dg-optimized "distributed into 2 loops" "" { target x86_64-*-* } } */
    a[(i * i) & 7] += b[i] / (c[i] + 2) / (d[i] + 3);
}

/* In lanes, the first store of a later iteration would come before the second of an earlier one. */
LOOP_RESTRICT(float, two_stores) {
  for (int i = 0; i < n; i++) {
    a[(i * i) & 7] = b[i] / (c[i] + 2);
    a[(i * 3) & 7] = b[i] / (d[i] + 3);
  }
}
