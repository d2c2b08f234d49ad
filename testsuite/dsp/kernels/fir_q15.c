#include "../dsp.h"

void fir_q15(const int16_t *restrict x, const int16_t *restrict h, int16_t *restrict y, int outputs,
             int taps) {
  for (int i = 0; i < outputs; i++) {
    int32_t sum = 0;
    for (int k = 0; k < taps; k++)
      sum += x[i + k] * h[k];
    y[i] = saturate(sum >> 15, INT16_MAX);
  }
}
