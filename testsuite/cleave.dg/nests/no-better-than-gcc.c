/* Loops that ran at half to two thirds of stock's speed in lanes. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O3 -march=x86-64-v3 -mtune=znver3" } */

/* GCC vectorizes the divisions of the inner loop, and adds their lanes to the sum in order. */
void quotients(int n, int m, const double *restrict a, const double *restrict b,
               const double *restrict c, const double *restrict w, const double *restrict column,
               double *restrict out, double *restrict sums) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "optimized: cleave" } */
    double sum = 0;
    for (int j = 0; j < m; j++) { /* { dg-bogus "optimized: cleave" } */
      sum += (a[i * m + j] + a[i * m + j]) / b[i * m + j];
      out[i * m + j] = c[i * m + j] * w[j] / column[j * n + i];
    }
    sums[i] += sum;
  }
}

/* Two masked stores cost more than the little work that goes with them. */
void masked(int n, int limit, const unsigned char *first, const unsigned char *second,
            const double *a, const double *b, const double *c, double *x, double *y) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "optimized: cleave" } */
    if (first[i] < limit)
      x[i] = a[i] + a[i];
    if (second[i] < limit)
      y[i] += b[i] > c[i] ? b[i] : c[i];
  }
}
