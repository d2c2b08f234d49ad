/* Alternating-direction implicit diffusion: a tridiagonal solve along every column, then along
   every row, in a time loop.  The border is held fixed. */
#include "../harness.h"

KERNEL adi(int steps, int n, double r, double u[n][n], double v[n][n], double p[n][n],
           double q[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int j = 1; j < n - 1; j++) {
      p[0][j] = 0.0;
      q[0][j] = v[0][j];
      for (int i = 1; i < n - 1; i++) {
        double rhs = r * u[i][j - 1] + (1 - 2 * r) * u[i][j] + r * u[i][j + 1];
        double pivot = 1 + 2 * r - r * p[i - 1][j];
        p[i][j] = r / pivot;
        q[i][j] = (rhs + r * q[i - 1][j]) / pivot;
      }
      for (int i = n - 2; i >= 1; i--) v[i][j] = p[i][j] * v[i + 1][j] + q[i][j];
    }
    for (int i = 1; i < n - 1; i++) {
      p[i][0] = 0.0;
      q[i][0] = u[i][0];
      for (int j = 1; j < n - 1; j++) {
        double rhs = r * v[i - 1][j] + (1 - 2 * r) * v[i][j] + r * v[i + 1][j];
        double pivot = 1 + 2 * r - r * p[i][j - 1];
        p[i][j] = r / pivot;
        q[i][j] = (rhs + r * q[i][j - 1]) / pivot;
      }
      for (int j = n - 2; j >= 1; j--) u[i][j] = p[i][j] * u[i][j + 1] + q[i][j];
    }
  }
}
volatile int steps = 2;
volatile double ratio = 0.3;
static void run(void) {
  adi(steps, SIDE, ratio, (void *)doubles(0), (void *)doubles(1), (void *)doubles(2),
      (void *)doubles(3));
}
