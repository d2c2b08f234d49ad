#include "../dsp.h"

void biquad_q31(int32_t *restrict x, const int32_t *restrict h, int32_t *restrict state,
                unsigned samples, unsigned stages) {
  for (unsigned i = 0; i < samples; i++) {
    int32_t in = x[i];
    for (unsigned s = 0; s < stages; s++) {
      const int32_t *c = h + 5 * s;
      int32_t *z = state + 4 * s;
      int64_t sum = (int64_t)c[0] * in + (int64_t)c[1] * z[0] + (int64_t)c[2] * z[1] +
                    (int64_t)c[3] * z[2] + (int64_t)c[4] * z[3];
      z[1] = z[0], z[0] = in;
      z[3] = z[2], z[2] = in = sum >> 30;
    }
    x[i] = in;
  }
}
