#include "../dsp.h"

void layer_int8(const int8_t *restrict x, const int8_t *restrict weights,
                const int32_t *restrict bias, int8_t *restrict y, int outputs, int inputs) {
  for (int i = 0; i < outputs; i++) {
    int32_t sum = bias[i];
    for (int k = 0; k < inputs; k++)
      sum += weights[i * inputs + k] * x[k];
    y[i] = saturate(sum >> 10, INT8_MAX);
  }
}
