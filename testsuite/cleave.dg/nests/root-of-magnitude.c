/* This root cannot fail. Some targets' stock code has no call, so the new version may have none. */
/* { dg-do compile { target { x86_64-*-* || aarch64*-*-* } } } */
/* { dg-options "-O2 -fmath-errno -fdump-tree-optimized" } */

void column_sums(int n, int m, double *restrict out, const double *restrict in) {
  for (int j = 0; j < n; j++) { /* { dg-optimized "vectorized" } */
    double sum = 0;
    for (int k = 0; k < m; k++)
      sum += __builtin_sqrt(__builtin_fabs(in[k * n + j]));
    out[j] = sum;
  }
}

/* The one that is left is in the original loop. */
/* { dg-final { scan-tree-dump-not "__builtin_sqrt \\(.*__builtin_sqrt \\(" "optimized" } } */
