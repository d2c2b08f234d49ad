/* A function that must be inlined takes CLEAVE_OFF with it into its callers. */
/* { dg-do compile } */
/* { dg-options "-O2 -Wall -Wextra -fdump-tree-optimized" } */
#include <cleave.h>

CLEAVE_OFF __attribute__((always_inline)) static inline int inner(int x) { return x + 1; }
__attribute__((always_inline)) static inline int middle(int x) { return inner(x) * 3; }
static int outer(int x) { return middle(x) - 2; }
int unaffected(int x) { return outer(x) / 5; }

/* { dg-final { scan-tree-dump-not "inner|middle" "optimized" } } */
/* { dg-final { scan-tree-dump-times {cleave_off[^\n]*\nint outer} 1 "optimized" } } */
/* { dg-final { scan-tree-dump-times "cleave_off" 1 "optimized" } } */
