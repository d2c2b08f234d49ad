#include "../dsp.h"

void conv_q15(const int16_t *x, const int16_t *h, int16_t *y, int outputs, int taps) {
  for (int i = 0; i < outputs; i++) {
    int32_t sum = 1 << 14;
    for (int k = 0; k < taps; k++)
      sum += h[k] * x[i + taps - 1 - k];
    y[i] = sum >> 15;
  }
}
