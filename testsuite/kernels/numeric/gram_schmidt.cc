// QR factorisation by modified Gram-Schmidt: the columns of q are made orthonormal in place.
#include <cmath>

#include "../matrix.h"

KERNEL orthonormalise(Matrix<double> &q, Matrix<double> &r) {
  const std::size_t m = q.rows(), n = q.cols();
  for (std::size_t k = 0; k < n; ++k) {
    double norm = 0;
    for (std::size_t i = 0; i < m; ++i) norm += q(i, k) * q(i, k);
    r(k, k) = std::sqrt(norm);
    for (std::size_t i = 0; i < m; ++i) q(i, k) /= r(k, k);
    for (std::size_t j = k + 1; j < n; ++j) {
      double dot = 0;
      for (std::size_t i = 0; i < m; ++i) dot += q(i, k) * q(i, j);
      r(k, j) = dot;
      for (std::size_t i = 0; i < m; ++i) q(i, j) -= dot * q(i, k);
    }
  }
}
static void run() {
  const int m = CUBIC_SIDE, n = m * 2 / 3;
  static Matrix<double> input(m, n, doubles(0)), q(m, n), r(n, n);
  q = input;
  if (fill_now) {
    watch_matrix(q);
    watch_matrix(r);
  }
  orthonormalise(q, r);
}
