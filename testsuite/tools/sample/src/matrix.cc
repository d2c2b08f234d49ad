#include "kernels.h"

namespace linear {

template <typename T> [[gnu::noinline]] void multiply(int n, T *c, const T *a, const T *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      T sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

} // namespace linear

void product(int n, float *c, const float *a, const float *b) { linear::multiply(n, c, a, b); }
