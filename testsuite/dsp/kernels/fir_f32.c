#include "../dsp.h"

void fir_f32(const float *x, const float *h, float *y, size_t outputs, size_t taps) {
  for (size_t i = 0; i < outputs; i++) {
    float sum = 0;
    for (size_t k = 0; k < taps; k++)
      sum += x[i + k] * h[k];
    y[i] = sum;
  }
}
