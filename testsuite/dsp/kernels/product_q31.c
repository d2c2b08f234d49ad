#include "../dsp.h"

void product_q31(const int32_t *restrict a, const int32_t *restrict b, int32_t *restrict c,
                 unsigned rows, unsigned inner, unsigned columns) {
  for (unsigned i = 0; i < rows; i++)
    for (unsigned j = 0; j < columns; j++) {
      int64_t sum = 0;
      for (unsigned k = 0; k < inner; k++)
        sum += (int64_t)a[i * inner + k] * b[k * columns + j];
      c[i * columns + j] = sum >> 31;
    }
}
