/* Two loops with the same bounds are short together, so a few iterations do not pay for a guard. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O2 -fplugin-arg-cleave-dump=distribute" } */

void sweep(int rows, int n, const double *x, const double *w, double *y, double *sums,
           const double *add, double **grid, const double **scale, const double **by, double *out) {
  for (int j = 0; j < rows; j++) {
    double sum = 0;
    for (int k = 0; k < n; k++) { /* { dg-optimized "cleave: fused" } */
      sum += x[k] * x[k];
      y[k + 1] = y[k] / 2 + w[k] * x[k];
    }
    sums[0] = sum;
    for (int k = 0; k < n; k++) {
      grid[j + 1][k] = grid[j][k] / 2 + add[k];
      out[k] = y[k] * scale[j][k] / by[j][k];
    }
  }
}

/* { dg-final { scan-tree-dump {  \d\d+ <= n_|  n_\d+\(D\) - \d\d+ >= 0} "cleave-distribute" } } */
