#include <math.h>

#include "kernels.h"

void shape(int n, float *out, float *level, const float *in, float gain) {
  for (int i = 1; i < n; i++) {
    out[i] = in[i] * level[i - 1] + 0.25f;
    level[i] = gain - in[i] * in[i];
  }
}

void smooth(int n, float *out, const float *in) {
  float state = 0;
  for (int i = 0; i < n; i++) {
    float error = in[i] - state;
    state += error * 0.125f;
    out[i] = state;
  }
}

void speeds(int n, int *bins, const float *x, const float *y) {
  for (int i = 0; i < n; i++) {
    float square = x[i] * x[i] + y[i] * y[i];
    bins[(int)(square / (square + 1) * 15)]++;
  }
}

void gather(int n, float *out, const float *in, const int *index) {
  for (int i = 0; i < n; i++)
    out[i] += in[index[i]];
}

void lengths(int n, float *out, const float *x, const float *y) {
  n = first_above(n, x, 1e9f);
  for (int i = 0; i < n; i++)
    out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
}
