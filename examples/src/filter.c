#include "filter.h"

#include <stdlib.h>

/* On a target with vectors, cleave computes the levels in a loop of their own. */
void shape(int n, float *out, float *level, const float *in, float gain) {
  for (int i = 1; i < n; i++) {
    out[i] = in[i] * level[i - 1] + 0.25f;
    level[i] = gain - in[i] * in[i];
  }
}

/* On any target, cleave proves that the check in the loop cannot fail, and removes it. */
float sum_window(const float *values, int size, int first, int last) {
  float sum = 0;
  if (first < 0 || last > size)
    return sum;
  for (int i = first; i < last; i++) {
    int mirrored = size - 1 - i;
    if (mirrored < 0 || mirrored >= size)
      abort();
    sum += values[i] + values[mirrored];
  }
  return sum;
}
