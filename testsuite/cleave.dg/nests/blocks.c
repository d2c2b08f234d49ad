/* Two blocks of one matrix are apart if their columns are, although their extents overlap. */
/* { dg-do run } */
/* { dg-require-effective-target lp64 } */
/* { dg-options "-O2 -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-dump=distribute" } */
#include <string.h>

#include "../support/twins.h"

TWINS(void, add, (int n, int m, unsigned *a, int lda, const unsigned *b, int ldb),
      (n, m, a, lda, b, ldb)) {
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: " } */
    for (int i = 0; i < n; i++)
      a[i * lda + j] = a[i * lda + j] * 3 + b[i * ldb + j];
}

/* Whole rows leave no room for another block, so the guard does not look for one. */
void whole_rows(int n, int m, unsigned *a, const unsigned *b) {
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: " } */
    for (int i = 0; i < n; i++)
      a[i * m + j] += b[i * m + j];
}

enum { ROWS = 12, COLUMNS = 9, PITCH = 2 * COLUMNS + 1, MIDDLE = 3 * PITCH };

CLEAVE_OFF int main(void) {
  static unsigned memory[2][(ROWS + 8) * PITCH];
  for (int ldb = PITCH - 1; ldb <= PITCH + 1; ldb++)
    for (int distance = -2 * PITCH; distance <= 2 * PITCH; distance++) {
      for (int twin = 0; twin < 2; twin++) {
        for (unsigned i = 0; i < sizeof *memory / sizeof **memory; i++)
          memory[twin][i] = i * 2654435761u;
        unsigned *a = memory[twin] + MIDDLE;
        (twin ? add_stock : add)(ROWS, COLUMNS, a, PITCH, a + distance, ldb);
      }
      if (memcmp(memory[0], memory[1], sizeof *memory))
        return 1;
    }
}

/* { dg-final { scan-tree-dump-times "or beside it" 1 "cleave-distribute" } } */
