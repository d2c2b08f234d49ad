/* At -O3 GCC makes a vector loop for a stride of 1. A second would only slow the original down, and
   a version for any stride would take its calls. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O3 -march=x86-64-v3" } */

void add(int n, int m, int step, const float *x, float *y) {
  for (int i = 0; i < n; i++)   /* { dg-bogus "optimized: cleave" } */
    for (int j = 0; j < m; j++) /* { dg-bogus "optimized: cleave" } */
      y[i * m * step + j * step] += x[i * m + j];
}

__attribute__((optimize("no-version-loops-for-strides"))) void
add_unversioned(int n, int step, const float *x, float *y) {
  for (int j = 0; j < n; j++) /* { dg-optimized "cleave: made a version for a stride of 1" } */
    y[j * step] += x[j];
}
