/* Solves U X = B for several right-hand sides, one column at a time, with a falling loop. */
#include "../harness.h"

KERNEL solve_upper(int n, int nrhs, const double *u, const double *b, double *x) {
  for (int c = 0; c < nrhs; c++) {
    for (int i = n - 1; i >= 0; i--) {
      double s = b[i * nrhs + c];
      for (int j = i + 1; j < n; j++) s -= u[i * n + j] * x[j * nrhs + c];
      x[i * nrhs + c] = s / u[i * n + i];
    }
  }
}
static void run(void) {
  int n = CUBIC_SIDE;
  double *u = doubles(0);
  if (fill_now)
    for (int i = 0; i < n; i++) u[i * n + i] += n;
  solve_upper(n, n / 2, u, doubles(1), doubles(2));
}
