/* A CLEAVE_OFF function stays out of its callers, where the passes would reach its code. */
/* { dg-do run } */
/* { dg-options "-O3 -Wall -Wextra -fdump-tree-optimized" } */
#include <cleave.h>

static CLEAVE_OFF int marked_on_declaration(int x);
static int marked_on_declaration(int x) { return x + 1; }
CLEAVE_OFF static __inline__ int marked_inline(int x) { return x * 3; }
static int unmarked(int x) { return x - 2; }

volatile int input = 4;

int main(void) { return unmarked(marked_inline(marked_on_declaration(input))) != 13; }

/* { dg-final { scan-tree-dump-times "= marked_on_declaration" 1 "optimized" } } */
/* { dg-final { scan-tree-dump-times "= marked_inline" 1 "optimized" } } */
/* { dg-final { scan-tree-dump-not "= unmarked" "optimized" } } */
