/* A loop that GCC leaves scalar. Each output needs the level computed one iteration earlier, by a
   later statement. Computing the levels first, in a loop of their own, lets both loops vectorize.

   Prints a checksum of the results and the best time of a call in nanoseconds. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

__attribute__((noipa)) void shape(int n, float *out, float *level, const float *in, float gain) {
  for (int i = 1; i < n; i++) {
    out[i] = in[i] * level[i - 1] + 0.25f;
    level[i] = gain - in[i] * in[i];
  }
}

enum { SAMPLES = 2000, BATCHES = 200, CALLS = 50 };
static float out[SAMPLES], level[SAMPLES], in[SAMPLES];

static uint32_t checksum(uint32_t sum, const float *values) {
  for (int i = 0; i < SAMPLES; i++) {
    uint32_t bits;
    memcpy(&bits, &values[i], sizeof bits);
    sum = sum * 31 + bits;
  }
  return sum;
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(void) {
  /* Sixty-fourths keep every product exact, so a fused multiply-add gives the same bits. */
  for (int i = 0; i < SAMPLES; i++)
    in[i] = (i * 37 % 129 - 64) / 64.0f;
  shape(SAMPLES, out, level, in, 1.5f);
  uint32_t sum = checksum(checksum(0, out), level);

  double best = 1e30;
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = nanoseconds();
    for (int call = 0; call < CALLS; call++)
      shape(SAMPLES, out, level, in, 1.5f);
    double time = (nanoseconds() - start) / CALLS;
    if (time < best)
      best = time;
  }
  printf("%08" PRIx32 " %.1f\n", sum, best);
  return 0;
}
