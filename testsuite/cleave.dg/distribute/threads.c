/* The stores overlap. Given a loop of their own, GCC must not put them on two threads. */
/* { dg-do run { target { native && { x86_64-*-linux* aarch64*-*-linux* } } } } */
/* { dg-options "-O3 -ftree-parallelize-loops=2 -fplugin-arg-cleave-force -fdump-tree-optimized" } */
#include "../support/kernels.h"

LOOP_RESTRICT(unsigned, packs) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: " } */
    const unsigned long long word = b[i - 1] + a[i];
    memcpy((char *)c + i * 3, &word, sizeof word);
    b[i] = a[i] * 7;
  }
}

/* { dg-final { scan-tree-dump-not "packs._loopfn" "optimized" } } */
