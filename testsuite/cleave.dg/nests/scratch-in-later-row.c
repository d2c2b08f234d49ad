/* The scratch array may lie in a row that only the original gets to, and is stale by then. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-max-stack-bytes=16384" } */
#include <string.h>

#include "../support/twins.h"

TWINS(void, sweep, (int n, int m, unsigned *a, unsigned *w), (n, m, a, w)) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: expanded" } */
    for (int k = 0; k < m; k++)
      w[k] = a[i * m + m - 1 - k] * 3;
    for (int k = 1; k < m; k++)
      a[i * m + k] = a[i * m + k - 1] * w[k] + w[k - 1];
  }
}

enum { ROWS = 21, COLUMNS = 10, CELLS = (ROWS + 2) * COLUMNS };

CLEAVE_OFF int main(void) {
  static unsigned a[2][CELLS];
  for (int at = 0; at <= CELLS - COLUMNS; at++) {
    for (int i = 0; i < CELLS; i++)
      a[0][i] = a[1][i] = i * 2654435761u;
    sweep(ROWS, COLUMNS, a[0], a[0] + at);
    sweep_stock(ROWS, COLUMNS, a[1], a[1] + at);
    if (memcmp(a[0], a[1], sizeof *a))
      return 1;
  }
}
