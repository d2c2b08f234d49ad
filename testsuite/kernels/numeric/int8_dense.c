/* A quantised fully connected layer over a batch: int8 in and out, int32 sums. */
#include "../harness.h"

struct quantisation {
  int32_t input_zero, output_zero, multiplier, shift;
};

KERNEL dense(const struct quantisation *q, int batches, int inputs, int outputs, const int8_t *in,
             const int8_t *weights, const int32_t *bias, int8_t *out) {
  for (int b = 0; b < batches; ++b) {
    for (int o = 0; o < outputs; ++o) {
      int32_t acc = bias[o];
      for (int i = 0; i < inputs; ++i)
        acc += (in[b * inputs + i] - q->input_zero) * weights[o * inputs + i];
      acc = (int32_t)(((int64_t)acc * q->multiplier) >> q->shift) + q->output_zero;
      out[b * outputs + o] = (int8_t)MAX(-128, MIN(127, acc));
    }
  }
}
struct quantisation layer = {-3, 5, 1300, 21};
volatile int batches = 8;
static void run(void) {
  dense(&layer, batches, SIDE, SIDE - 4, (int8_t *)bytes(0), (int8_t *)bytes(1), ints(2),
        (int8_t *)bytes(3));
}
