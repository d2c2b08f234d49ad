// The product of two matrix objects, accumulated through operator().
#include "../matrix.h"

KERNEL multiply(const Matrix<double> &a, const Matrix<double> &b, Matrix<double> &result) {
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      result(i, j) = 0.0;
      for (std::size_t k = 0; k < a.cols(); ++k) result(i, j) += a(i, k) * b(k, j);
    }
  }
}
static void run() {
  const int n = CUBIC_SIDE;
  static Matrix<double> a(n, n - 9, doubles(0)), b(n - 9, n, doubles(1)), result(n, n);
  if (fill_now) watch_matrix(result);
  multiply(a, b, result);
}
