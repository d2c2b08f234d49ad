#include "../dsp.h"

void conv_f32(const float *restrict x, const float *restrict h, float *restrict y, size_t outputs,
              size_t taps) {
  for (size_t i = 0; i < outputs; i++) {
    y[i] = 0;
    for (size_t k = 0; k < taps; k++)
      y[i] += h[k] * x[i + taps - 1 - k];
  }
}
