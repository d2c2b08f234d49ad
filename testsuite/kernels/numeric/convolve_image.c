/* A square filter of run-time radius over 8-bit pixels, rounded and clamped. */
#include "../harness.h"

KERNEL convolve(uint8_t *dst, const uint8_t *src, int width, int height, int stride,
                const float *weights, int radius) {
  int size = 2 * radius + 1;
  for (int y = radius; y < height - radius; y++) {
    for (int x = radius; x < width - radius; x++) {
      float acc = 0.f;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          acc += src[(y + dy) * stride + x + dx] * weights[(dy + radius) * size + dx + radius];
      int value = (int)(acc + 0.5f);
      dst[y * stride + x] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
  }
}
volatile int radius = 2;
static void run(void) {
  int r = radius, taps = (2 * r + 1) * (2 * r + 1);
  float *weights = floats(2);
  if (fill_now)
    for (int i = 0; i < taps; i++) weights[i] *= 2.f / taps;
  convolve(bytes(0), bytes(1), SIDE - 2, SIDE, SIDE, weights, r);
}
