/* One pass over the indices bounds a gather, and then it is tested for overlap like any access. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-dump=distribute" } */
#include "../support/kernels.h"

static int beside[2700];

__attribute__((constructor)) CLEAVE_OFF static void set_neighbours(void) {
  for (int i = 0; i < 2700; i++)
    beside[i] = i % 5 == 0 ? i - 3 : i + 1;
}

LOOP(float, neighbours) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    a[i] = b[beside[i]] - b[i];
    c[i] = a[i] / (1 + b[i]);
  }
}

/* The loop changes its own indices, so no pass before it can bound them. */
LOOP(unsigned, changing_indices) {
  static int at[2700];
  memset(at, 0, sizeof at);
  for (int i = 0; i < n; i++) {
    a[i] = b[at[i]] * 3;
    at[i + 1] = i;
  }
}

/* { dg-final { scan-tree-dump "least\\(" "cleave-distribute" } } */
