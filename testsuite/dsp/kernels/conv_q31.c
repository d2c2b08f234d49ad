#include "../dsp.h"

void conv_q31(const int32_t *x, const int32_t *h, int32_t *y, unsigned outputs, unsigned taps) {
  for (unsigned i = 0; i < outputs; i++) {
    const int32_t *newest = x + i + taps - 1;
    int64_t sum = 0;
    for (unsigned k = 0; k < taps; k++)
      sum += (int64_t)h[k] * *newest--;
    y[i] = sum >> 31;
  }
}
