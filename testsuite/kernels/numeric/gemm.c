/* C = alpha A B + beta C on variable-length arrays, accumulating in place. */
#include "../harness.h"

KERNEL gemm(int m, int n, int p, double alpha, double beta, double c[m][n], double a[m][p],
            double b[p][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] *= beta;
      for (int k = 0; k < p; k++) c[i][j] += alpha * a[i][k] * b[k][j];
    }
}
volatile double alpha = 1.5, beta = 0.5;
static void run(void) {
  int n = CUBIC_SIDE;
  gemm(n - 3, n, n - 7, alpha, beta, (void *)doubles(0), (void *)doubles(1), (void *)doubles(2));
}
