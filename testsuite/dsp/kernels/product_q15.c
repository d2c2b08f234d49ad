#include "../dsp.h"

void product_q15(const int16_t *a, const int16_t *b, int16_t *c, int rows, int inner, int columns) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      int32_t sum = 0;
      for (int k = 0; k < inner; k++)
        sum += a[i * inner + k] * b[k * columns + j];
      c[i * columns + j] = saturate(sum >> 15, INT16_MAX);
    }
}
