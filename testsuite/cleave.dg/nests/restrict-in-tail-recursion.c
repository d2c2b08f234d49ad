/* A tail recursion becomes a loop, and its restrict parameters hold for one iteration only. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

/* Each call writes one column, and reads the one that the last call wrote. */
static void columns(unsigned *restrict to, const unsigned *restrict from, int rows, int left) {
  for (int j = 0; j < rows - 1; j++)
    to[j * 32] = from[j * 32] * 3 + from[(j + 1) * 32];
  if (left > 1)
    columns(to + 1, to, rows, left - 1);
}

__attribute__((noipa)) void sweep(unsigned *a, int rows, int width) {
  columns(a + 1, a, rows, width);
}

static unsigned ours[64 * 32];
static volatile unsigned plain[64 * 32];

__attribute__((constructor)) static void check_sweep(void) {
  for (int i = 0; i < 64 * 32; i++)
    plain[i] = ours[i] = i * 2654435761u;
  sweep(ours, 64, 31);
  for (int i = 1; i < 32; i++)
    for (int j = 0; j < 63; j++) {
      plain[j * 32 + i] = plain[j * 32 + i - 1] * 3 + plain[(j + 1) * 32 + i - 1];
      if (plain[j * 32 + i] != ours[j * 32 + i])
        abort();
    }
}

/* Pointers that only advance stay based on their own parameters, so a gather needs no test. */
static inline void advance(int n, unsigned *restrict u, unsigned *restrict v,
                           const unsigned *restrict table, const unsigned *restrict index) {
  for (; n > 0; n--, u++, v++, index++) { /* { dg-optimized "cleave: .*(distributed|reordered)" } */
    u[0] = v[0] + table[*index % 100];
    v[1] = *index * 3;
  }
}

LOOP_RESTRICT(unsigned, roles_stay) { advance(n, a, b, c, d); }
