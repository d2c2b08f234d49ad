/* GCC matches the two tests of `wanted` only while there is one version of the loop. */
/* { dg-do compile } */
/* { dg-options "-O3 -ffp-contract=off -Wall -Wextra" } */
/* { dg-require-effective-target vect_float } */
void use(float);

void keeps_last(int n, int m, int wanted, float *a, float *b, float *c) {
  float last;
  for (int j = 0; j < n; j++) { /* { dg-optimized "cleave: " } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += a[k] * b[k * n + j];
    c[j] = sum;
    if (wanted)
      last = sum;
  }
  if (wanted && n > 0)
    use(last);
}
