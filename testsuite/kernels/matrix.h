// The row-major matrix class of the C++ kernels.
#include <cstddef>
#include <vector>

#include "harness.h"

template <class T> class Matrix {
public:
  Matrix(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols), data_(rows * cols) {}
  Matrix(std::size_t rows, std::size_t cols, const T *values)
      : rows_(rows), cols_(cols), data_(values, values + rows * cols) {}

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  const T *data() const { return data_.data(); }
  T &operator()(std::size_t i, std::size_t j) { return data_[i * cols_ + j]; }
  const T &operator()(std::size_t i, std::size_t j) const { return data_[i * cols_ + j]; }

private:
  std::size_t rows_, cols_;
  std::vector<T> data_;
};

// Makes the elements part of the kernel's results.  The matrix must keep its storage.
template <class T> static void watch_matrix(const Matrix<T> &m) {
  WATCH(T, m.data(), m.rows() * m.cols());
}
