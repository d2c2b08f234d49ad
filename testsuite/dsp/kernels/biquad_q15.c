#include "../dsp.h"

void biquad_q15(int16_t *x, const int16_t *h, int16_t *state, int samples, int stages) {
  for (int s = 0; s < stages; s++, h += 5, state += 4) {
    int16_t x1 = state[0], x2 = state[1], y1 = state[2], y2 = state[3];
    for (int i = 0; i < samples; i++) {
      int32_t sum = h[0] * x[i] + h[1] * x1 + h[2] * x2 + h[3] * y1 + h[4] * y2;
      x2 = x1, x1 = x[i];
      y2 = y1, y1 = saturate(sum >> 14, INT16_MAX);
      x[i] = y1;
    }
    state[0] = x1, state[1] = x2, state[2] = y1, state[3] = y2;
  }
}
