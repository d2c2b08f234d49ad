/* Filters whose outer loop is no plain count. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

/* The guard runs the recurrence ahead, which counts the outputs and bounds the windows. */
NEST(float, change_rate) {
  int at = 0, phase = 0, made = 0;
  while (at < n && made < 30) { /* { dg-optimized "counted its iterations ahead" } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[phase * m + k] * c[at + k];
    a[made++] = sum;
    at++, phase += 2;
    if (phase >= 3)
      phase -= 3, at++;
  }
  d[0] = at, d[1] = made;
}

/* The sums steer the recurrence, so it cannot run ahead of them. */
NEST(float, steered) {
  int at = 0, made = 0;
  while (at < n && made < 30) { /* { dg-bogus "counted its iterations ahead" } */
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[k] * c[at + k];
    a[made++] = sum;
    at += sum > 1 ? 2 : 1;
  }
}

/* The first pass reads the input, and the others the output. */
NEST(float, cascade) {
  const float *from = b;
  for (int pass = 0; pass < m; pass++, from = a) { /* { dg-optimized "peeled 1 iteration" } */
    float state = 0, gain = c[pass];
    for (int i = 0; i < n; i++) {
      a[i] = from[i] * gain + state;
      state = (from[i] + state) * 0.25f;
    }
  }
}

/* What is appended lies beyond every earlier window. */
NEST(float, decimate) {
  const int step = n % 3 + 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: " } */
    for (int j = 0; j < step; j++)
      d[m - 1 + i * step + j] = b[i * step + j];
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += d[i * step + k] * c[k];
    a[i] = sum;
  }
}

/* Here it overwrites a part of the last window. */
NEST(float, overwrite) {
  const int step = n % 3 + 1;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < step; j++)
      d[m / 2 + i * step + j] = b[i * step + j];
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += d[i * step + k] * c[k];
    a[i] = sum;
  }
}
