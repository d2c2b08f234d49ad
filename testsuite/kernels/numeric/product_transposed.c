/* A times B transposed, as in attention scores: flat float arrays and unsigned counters. */
#include "../harness.h"

KERNEL scores(float *out, const float *query, const float *key, unsigned queries, unsigned keys,
              unsigned depth) {
  const float scale = 1.0f / sqrtf((float)depth);
  for (unsigned q = 0; q < queries; ++q) {
    for (unsigned k = 0; k < keys; ++k) {
      float dot = 0.0f;
      for (unsigned d = 0; d < depth; ++d) dot += query[q * depth + d] * key[k * depth + d];
      out[q * keys + k] = dot * scale;
    }
  }
}
static void run(void) { scores(floats(0), floats(1), floats(2), CUBIC_SIDE, CUBIC_SIDE, CUBIC_SIDE / 2); }
