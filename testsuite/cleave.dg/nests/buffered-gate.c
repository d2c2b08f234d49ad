/* Were the loop over i to sink, its condition would wait in a buffer, and each lane would have to
   test it. The lanes stay outside, where one test skips the inner loop for all. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O3 -march=x86-64-v3 -mtune=znver3" } */

void gated(int n, int m, int terms, int step, int limit, const double *restrict x,
           const double *restrict w, const int *restrict column, const unsigned char *restrict rank,
           const int *restrict place, double *restrict out) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "cleave: .*interchanged" } */
    /* { dg-optimized "cleave: .*vectorized the loop" "" { target *-*-* } .-1 } */
    double sum = 0;
    for (int j = 0; j < m; j++)
      if (rank[column[j]] < limit)
        for (int k = 0; k < terms; k++)
          sum += x[j * n + i] * w[k * step];
    out[place[i]] = sum;
  }
}
