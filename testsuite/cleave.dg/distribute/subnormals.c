/* Helium takes subnormal numbers as zero, so a scalar loop must not be given a vector form there. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
#ifdef __ARM_FEATURE_MVE
#pragma GCC target("arch=armv8.1-m.main+mve.fp+fp.dp")
#endif

float u[300], v[300], w[300], x[300];

__attribute__((noipa)) void products(float *restrict u, float *restrict v, const float *restrict w,
                                     const float *restrict x, int n) {
  for (int i = 1; i < n; i++) { /* { dg-missed "flush subnormal" "" { target helium } } */
    u[i] = v[i - 1] + w[i];
    v[i] = w[i] * x[i];
  }
}

int main(void) {
  for (volatile int i = 0; i < 300; i++)
    w[i] = 1e-30f, x[i] = 1e-10f;
  products(u, v, w, x, 300);
  union {
    float real;
    unsigned bits;
  } middle = {v[150]};
  return middle.bits == 0;
}
