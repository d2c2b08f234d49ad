/* A nest that leaves out its diagonal may load there what it loads elsewhere. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-dump=distribute" } */
#include <string.h>

#include "../support/twins.h"

TWINS(void, relax, (int n, const unsigned *a, const unsigned *x, unsigned *y), (n, a, x, y)) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    unsigned sum = 0;
    for (int j = 0; j < n; j++)
      if (j != i)
        sum = sum * 3 + a[i * n + j] * x[j];
    y[i] = sum + a[i * n + i];
  }
}

/* Nothing reads the last element of `table`, so it may be missing. */
void without_the_diagonal(int n, const unsigned *table, unsigned *y) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    unsigned sum = 0;
    for (int j = 0; j < n; j++)
      if (j != i)
        sum = sum * 3 + table[i * n + j];
    y[i] = sum;
  }
}

/* The step of a diagonal is not the pitch, and the second loop counts back from a row's end. */
TWINS(void, sweep_rows, (int n, unsigned *rows), (n, rows)) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    rows[i * n + i] = 1;
    for (int j = 1; j < n; j++)
      rows[i * n + j] += rows[i * n + j - 1] * 3;
    for (int j = n - 2; j >= 0; j--)
      rows[i * n + j] += rows[i * n + j + 1] * 5;
  }
}

enum { MOST = 21 };

CLEAVE_OFF int main(void) {
  static unsigned a[2][MOST * MOST], x[MOST], y[2][MOST];
  for (int n = 0; n <= MOST; n++) {
    for (int i = 0; i < n * n; i++)
      a[0][i] = a[1][i] = x[i % n] = i * 2654435761u;
    relax(n, a[0], x, y[0]), relax_stock(n, a[1], x, y[1]);
    sweep_rows(n, a[0]), sweep_rows_stock(n, a[1]);
    if (memcmp(y[0], y[1], sizeof *y) || memcmp(a[0], a[1], sizeof *a))
      return 1;
  }
}

/* { dg-final { scan-tree-dump-not "load '\[ax\]' \[^\n\]* if S" "cleave-distribute" { target vect_int } } } */
/* { dg-final { scan-tree-dump "load 'table' \[^\n\]* if S" "cleave-distribute" } } */
/* { dg-final { scan-tree-dump-not "store 'rows' \[^=\n\]*\n" "cleave-distribute" } } */
