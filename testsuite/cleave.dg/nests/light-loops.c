/* A nest that is light beside another of its function is taken for set-up code, unless it is deep
   and on another branch. */
/* { dg-do compile { target { x86_64-*-* && native } } } */
/* { dg-options "-O2" } */

#define HEAVY                                                                                      \
  for (int a = 0; a < n; a++)                                                                      \
    for (int b = 0; b < n; b++)                                                                    \
      for (int d = 0; d < n; d++)                                                                  \
        for (int e = 0; e < n; e++)                                                                \
          for (int f = 0; f < n; f++)                                                              \
            c[0] = c[0] / 2 + x[a + b + d + e + f];

void one_or_the_other(int which, int n, float *c, const float *x, const float *y) {
  if (which) {
    HEAVY
    return;
  }
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*vectorized" } */
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += x[i * n + k] * y[k * n + j];
}

void one_after_the_other(int n, float *c, const float *x, const float *y) {
  HEAVY
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: .*other loops of its function do far more work" } */
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += x[i * n + k] * y[k * n + j];
}

void shallow_special_case(int which, int n, float *c, const float *x, const float *y) {
  if (which) {
    HEAVY
    return;
  }
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: .*other loops of its function do far more work" } */
    c[i] = x[i] * y[i];
}
