/* Cholesky factorisation by columns, which gives up on a matrix that is not positive definite. */
#include "../harness.h"

__attribute__((noinline)) int cholesky(int n, const double a[n][n], double l[n][n]) {
  for (int j = 0; j < n; j++) {
    double d = a[j][j];
    for (int k = 0; k < j; k++) d -= l[j][k] * l[j][k];
    if (d <= 0.0) return j + 1;
    l[j][j] = sqrt(d);
    for (int i = j + 1; i < n; i++) {
      double s = a[i][j];
      for (int k = 0; k < j; k++) s -= l[i][k] * l[j][k];
      l[i][j] = s / l[j][j];
    }
  }
  return 0;
}
static void run(void) {
  int n = CUBIC_SIDE;
  double *a = doubles(0);
  if (fill_now)
    for (int i = 0; i < n; i++) a[i * n + i] += n;
  if (cholesky(n, (const void *)a, (void *)doubles(1))) abort();
}
