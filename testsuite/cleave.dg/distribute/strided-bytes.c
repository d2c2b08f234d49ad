/* Bytes that are loaded one by one widen before they join a vector. */
/* { dg-do run } */
/* { dg-skip-if "is about SSE2" { ! x86_64-*-* } } */
/* { dg-options "-O2 -ffp-contract=off -fdump-tree-optimized" } */
#include <cleave.h>
#include <stdlib.h>
#include <string.h>

#define PIXEL(i) \
  { \
    float r = in[step * i], g = in[step * i + 1]; \
    y[i] = 0.3f * r + 0.6f * g - 128; \
    u[i] = (0.5f * r - 0.4f * g) / (r + 1); \
  }

__attribute__((noipa)) void planes(int n, int step, const unsigned char *restrict in, float *restrict y,
                                   float *restrict u) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*vectorized" } */
    PIXEL(i)
}

CLEAVE_OFF int main(void) {
  const int step = 3;
  static unsigned char in[300];
  static float got[2][100], y[100], u[100];
  for (int i = 0; i < 300; i++)
    in[i] = i * 37;
  for (int i = 0; i < 100; i++)
    PIXEL(i)
  planes(100, step, in, got[0], got[1]);
  if (memcmp(got[0], y, sizeof y) || memcmp(got[1], u, sizeof u))
    abort();
  return 0;
}

/* { dg-final { scan-tree-dump-not "(_\[0-9\]+, ){15}" optimized } } */
