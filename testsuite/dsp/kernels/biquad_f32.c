#include "../dsp.h"

void biquad_f32(float *x, const float *h, float *state, size_t samples, size_t stages) {
  for (size_t s = 0; s < stages; s++, h += 5, state += 4) {
    float d1 = state[0], d2 = state[1];
    for (size_t i = 0; i < samples; i++) {
      float in = x[i], out = h[0] * in + d1;
      d1 = h[1] * in + h[3] * out + d2;
      d2 = h[2] * in + h[4] * out;
      x[i] = out;
    }
    state[0] = d1, state[1] = d2;
  }
}
