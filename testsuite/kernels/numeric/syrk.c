/* Symmetric rank-k update of a lower triangle, with leading dimensions and size_t counters. */
#include "../harness.h"

KERNEL syrk(size_t n, size_t k, double alpha, const double *a, size_t lda, double beta, double *c,
            size_t ldc) {
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j <= i; j++) {
      double temp = 0.0;
      for (size_t l = 0; l < k; l++) temp += a[i * lda + l] * a[j * lda + l];
      c[i * ldc + j] = alpha * temp + beta * c[i * ldc + j];
    }
  }
}
volatile double alpha = 1.5, beta = 0.5;
static void run(void) {
  size_t n = CUBIC_SIDE;
  syrk(n, n - 5, alpha, doubles(0), n, beta, doubles(1), n);
}
