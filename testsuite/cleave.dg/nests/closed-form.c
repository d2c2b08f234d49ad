/* GCC replaces a loop that adds one integer again and again by a product, which no plan can beat. */
/* { dg-options "-O2 -ffp-contract=off" } */
/* { dg-require-effective-target vect_float } */

void integers(int n, int m, unsigned *a, const unsigned *b) {
  for (int j = 0; j < n; j++) { /* { dg-missed "find the result of the loop at line 8" } */
    unsigned sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[j];
    a[j] = sum;
  }
}

/* Near miss: each of these additions rounds. */
void reals(int n, int m, float *a, const float *b) {
  for (int j = 0; j < n; j++) { /* { dg-optimized "vectorized the loop at line 16" } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[j];
    a[j] = sum;
  }
}
