// LU factorisation in place by Gaussian elimination, with partial pivoting.
#include <cmath>
#include <utility>

#include "../matrix.h"

KERNEL factor(Matrix<double> &a, std::vector<int> &pivots) {
  const int n = static_cast<int>(a.rows());
  for (int k = 0; k < n; ++k) {
    int p = k;
    for (int i = k + 1; i < n; ++i)
      if (std::abs(a(i, k)) > std::abs(a(p, k))) p = i;
    pivots[k] = p;
    if (p != k)
      for (int j = 0; j < n; ++j) std::swap(a(k, j), a(p, j));
    for (int i = k + 1; i < n; ++i) {
      a(i, k) /= a(k, k);
      for (int j = k + 1; j < n; ++j) a(i, j) -= a(i, k) * a(k, j);
    }
  }
}
static void run() {
  const int n = CUBIC_SIDE;
  static Matrix<double> input(n, n, doubles(0)), a(n, n);
  static std::vector<int> pivots(n);
  a = input;
  if (fill_now) {
    watch_matrix(a);
    WATCH(int, pivots.data(), n);
  }
  factor(a, pivots);
}
