/* A quantised 3 by 3 depthwise convolution with ReLU; channels are innermost in memory. */
#include "../harness.h"

KERNEL depthwise(int height, int width, int channels, const int8_t *in, const int8_t *filter,
                 const int32_t *bias, int shift, int8_t *out) {
  const int out_height = height - 2, out_width = width - 2;
  for (int y = 0; y < out_height; y++)
    for (int x = 0; x < out_width; x++)
      for (int c = 0; c < channels; c++) {
        int32_t acc = bias[c];
        for (int ky = 0; ky < 3; ky++)
          for (int kx = 0; kx < 3; kx++)
            acc += in[((y + ky) * width + x + kx) * channels + c] *
                   filter[(ky * 3 + kx) * channels + c];
        acc >>= shift;
        if (acc < 0) acc = 0;
        if (acc > 127) acc = 127;
        out[(y * out_width + x) * channels + c] = (int8_t)acc;
      }
}
volatile int channels = 32, shift = 8;
static void run(void) {
  depthwise(SIDE / 4, SIDE / 8, channels, (int8_t *)bytes(0), (int8_t *)bytes(1), ints(2), shift,
            (int8_t *)bytes(3));
}
