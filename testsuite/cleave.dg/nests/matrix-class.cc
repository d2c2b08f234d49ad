// A matrix class over a vector: its sizes and data pointer are loaded from memory.
// { dg-do run }
// { dg-options "-O2 -std=c++17 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" }
// { dg-require-effective-target libstdc++ }
#include "../support/containers.h"

struct Matrix {
  size_t rows, columns;
  std::vector<double> cells;

  Matrix(size_t r, size_t c) : rows(r), columns(c), cells(noise<double>(r * c)) {}
  double &operator()(size_t i, size_t j) { return cells[i * columns + j]; }
  double operator()(size_t i, size_t j) const { return cells[i * columns + j]; }
  bool operator==(const Matrix &other) const { return cells == other.cells; }
};

TWINS(void, multiply, (Matrix &c, const Matrix &a, const Matrix &b), (c, a, b)) {
  for (size_t i = 0; i < c.rows; i++) // { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" }
    for (size_t j = 0; j < c.columns; j++) {
      double sum = 0;
      for (size_t k = 0; k < a.columns; k++)
        sum += a(i, k) * b(k, j);
      c(i, j) = sum;
    }
}

TWINS(void, column_sums, (std::vector<double> &sums, const Matrix &a), (sums, a)) {
  for (size_t j = 0; j < a.columns; j++) // { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" }
    for (size_t i = 0; i < a.rows; i++)
      sums[j] += a(i, j);
}

int main() {
  for (size_t n : {0, 1, 2, 5, 17, 40})
    for (size_t m : {0, 1, 3, 8, 33, 261}) {
      COMPARE(multiply, Matrix(n, m), Matrix(n, n + 1), Matrix(n + 1, m));
      COMPARE(column_sums, noise<double>(m), Matrix(n, m));
    }

  // The result is also an operand, so the guard must fail.
  Matrix ours(9, 40), theirs = ours, a(9, 9);
  multiply(ours, a, ours);
  multiply_stock(theirs, a, theirs);
  return !(ours == theirs);
}
