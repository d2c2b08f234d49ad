/* Several time steps of a stencil run in one sweep, once the grid outgrows the caches. */
/* { dg-do run { target { x86_64-*-* } } } */
/* { dg-options "-O3 -Wall -Wextra -fplugin-arg-cleave-dump=distribute" } */
#include <stdlib.h>
#include <string.h>

#include "../support/twins.h"

TWINS(void, diffuse, (int steps, int n, double *a, double *b), (steps, n, a, b)) {
  for (int t = 0; t < steps; t++) { /* { dg-optimized "fused .* skewed .* tiled" } */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.5 * (a[(i - 1) * n + j] + a[(i + 1) * n + j]) - a[i * n + j + 1];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = b[i * n + j];
  }
}

/* The first row of the second sweep needs the last row of the first. */
void upside_down(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) { /* { dg-bogus "optimized: cleave: " } */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.5 * (a[(i - 1) * n + j] + a[(i + 1) * n + j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = b[(n - 1 - i) * n + j];
  }
}

enum { SIDE = 1460, CELLS = SIDE * SIDE, STEPS = 14 };

CLEAVE_OFF int main(void) {
  double *grids = malloc(4 * CELLS * sizeof *grids);
  for (int i = 0; i < 2 * CELLS; i++)
    grids[i] = grids[2 * CELLS + i] = i * 2654435761u % 1000;
  diffuse(STEPS, SIDE, grids, grids + CELLS);
  diffuse_stock(STEPS, SIDE, grids + 2 * CELLS, grids + 3 * CELLS);
  return memcmp(grids, grids + 2 * CELLS, 2 * CELLS * sizeof *grids) != 0;
}

/* { dg-final { scan-tree-dump-times "in strips of 6" 1 "cleave-distribute" } } */
/* { dg-final { scan-tree-dump "\[^0-9\]20971\[45\]" "cleave-distribute" } } */
