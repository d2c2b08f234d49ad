#include "../dsp.h"

void fir_q31(const int32_t *restrict x, const int32_t *restrict h, int32_t *restrict y,
             unsigned outputs, unsigned taps) {
  for (unsigned i = 0; i < outputs; i++) {
    int64_t sum = 0;
    for (unsigned k = 0; k < taps; k++)
      sum += (int64_t)x[i + k] * h[k];
    y[i] = sum >> 31;
  }
}
