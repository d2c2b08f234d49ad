/* Runs a loop that cleave changes and one that it must leave alone, and compares their results. */
#include <cleave.h>
#include <stdio.h>
#include <string.h>

#include "filter.h"

enum { SAMPLES = 500 };
static float in[SAMPLES], out[2][SAMPLES], level[2][SAMPLES];

/* Called through these, the loops know nothing of their arguments even under LTO. */
static void (*volatile shapes[2])(int, float *, float *, const float *, float);
static float (*volatile sum)(const float *, int, int, int) = sum_window;

CLEAVE_OFF static void reference(int n, float *y, float *state, const float *x, float gain) {
  for (int i = 1; i < n; i++) {
    y[i] = x[i] * state[i - 1] + 0.25f;
    state[i] = gain - x[i] * x[i];
  }
}

int main(void) {
  /* Sixty-fourths keep every product exact, so a fused multiply-add gives the same bits. */
  for (int i = 0; i < SAMPLES; i++)
    in[i] = (i * 37 % 129 - 64) / 64.0f;
  shapes[0] = reference;
  shapes[1] = shape;
  for (int k = 0; k < 2; k++)
    shapes[k](SAMPLES, out[k], level[k], in, 1.5f);

  int same = memcmp(out[0], out[1], sizeof out[0]) == 0;
  printf("%s, sum %d\n", same ? "identical" : "DIFFERENT", (int)(64 * sum(in, SAMPLES, 10, 400)));
  return !same;
}
