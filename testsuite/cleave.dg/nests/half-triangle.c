/* Only the second of two sums is over a triangle, so the first has no part on the diagonal. */
/* { dg-options "-O3" } */

void two_sums(int n, int m, int depth, int stride, unsigned *all, unsigned *upper, const unsigned *a,
              const unsigned *b, const unsigned *c, const unsigned char *wanted) {
  for (int pass = 0; pass < 2 * n; pass++)
    for (int j = 0; j < n; j++) { /* { dg-optimized "cleave: " "" { target x86_64-*-* } } */
      for (int k = 0; k < m; k++) {
        unsigned sum = 0;
        for (int l = 0; l < depth; l++)
          sum += a[l * n + j];
        all[j * m + k] += sum;
      }
      for (int k = j; k < m; k++)
        if (wanted[k] < 20) {
          unsigned sum = 0;
          for (int l = 0; l < depth; l++)
            sum += b[(k * depth + l) * stride] * c[l];
          upper[k] = sum;
        }
    }
}
