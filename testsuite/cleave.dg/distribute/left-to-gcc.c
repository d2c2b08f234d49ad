/* At -O3 GCC itself sets a recurrence apart, unless it shares an element with the rest. */
/* { dg-do compile { target vect_float } } */
/* { dg-options "-O3 -fopt-info-loop-optimized-missed" } */
/* { dg-additional-options "-march=x86-64-v3" { target avx2 } } */

void unrelated(int n, float *restrict out, int *restrict sum, const float *x, const float *y, const int *z) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*GCC's own loop distribution" } */
    out[i] = x[i] / y[i] + y[i] / (x[i] + 1);
    sum[i] = sum[i - 1] + z[i];
  }
}

void shared_load(int n, float *restrict out, int *restrict sum, const float *x, const float *y, const int *z) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: distributed into 2 loops" } */
    out[i] = x[i] / y[i] + z[i] / (x[i] + 1);
    sum[i] = sum[i - 1] + z[i];
  }
}
