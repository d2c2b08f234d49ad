/* A recurrence that has moved outward is hidden only by several iterations between its steps, and a
   diagonal is as short as the shorter side. The guard turns the other sizes away. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O2 -fplugin-arg-cleave-dump=distribute" } */

void smooth(int passes, int n, const int *at, const double *x, double *y) {
  for (int pass = 0; pass < passes; pass++) /* { dg-optimized "cleave: skewed" } */
    for (int k = 0; k < n; k++)
      y[k + 1] = y[k] / 2 + x[at[k]] * x[at[k]];
}

/* { dg-final { scan-tree-dump {  ([3-9]|\d\d+) <= passes_|  passes_\d+\(D\) - ([3-9]|\d\d+) >= 0} "cleave-distribute" } } */
/* { dg-final { scan-tree-dump {  ([3-9]|\d\d+) <= n_|  n_\d+\(D\) - ([3-9]|\d\d+) >= 0} "cleave-distribute" } } */
