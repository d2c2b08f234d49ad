/* A lane whose condition is false raises no exception, and stores nothing. */
/* { dg-do run { target { vect_float && native } } } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
#include <fenv.h>
#include <stdlib.h>

enum { COUNT = 77 };

__attribute__((noipa)) void divide(int n, int m, float *restrict out, const float *restrict in) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*vectorized" } */
    float sum = 0;
    for (int i = 0; i < n; i++) {
      const float x = in[i * m + j];
      sum = sum * sum * 0.125f + 0.5f;
      if (x != 0)
        sum += 1 / x;
    }
    out[j] = sum;
  }
}

/* An idle lane's difference is zero, which must not reach the divisor. */
__attribute__((noipa)) void chain(int n, int m, float *restrict out, const float *restrict in) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: .*vectorized" } */
    float sum = 0;
    for (int i = 0; i < n; i++) {
      const float x = in[i * m + j];
      sum = sum * 0.5f + 1;
      if (x != 0)
        sum += (x + 2) / ((x - 1) * x);
    }
    out[j] = sum;
  }
}

int main(void) {
  static float in[COUNT * COUNT], out[COUNT];
  for (int i = 0; i < COUNT * COUNT; i++)
    in[i] = i % 3 * 4;
  feclearexcept(FE_ALL_EXCEPT);
  divide(COUNT, COUNT, out, in);
  chain(COUNT, COUNT, out, in);
  if (fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW))
    abort();
  return 0;
}
