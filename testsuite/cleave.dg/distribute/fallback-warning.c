/* GCC must not warn that the original overruns for the sizes that fail a guard: here, UINT_MAX. */
/* { dg-options "-O3 -fno-tree-vectorize -Wall -fplugin-arg-cleave-force -fplugin-arg-cleave-seed=7093" } */

struct { short half; unsigned char low : 3; } in[3000];
float out[3000];

void smooth(unsigned n) {
  for (unsigned i = 5; i <= n; i++) /* { dg-optimized "behind 1 run-time test" "" { target lp64 } } */
    out[i] = out[i - 1] * 0.625f + (in[i - 1].low - in[n - 1 - i].half);
}

short from[3000], to[3000], other[3000];

/* Here the negative values fail it, and GCC makes a memcpy of the last line. */
void copy(int n) {
  for (unsigned i = 3; i < (unsigned)n; i++) {
    other[i] = other[i + 1] >> 3;
    to[i] = from[i + 3];
  }
}

/* Here the huge values fail it, and the sum makes cleave think of scanning an array. */
int fall(long n) {
  int sum = 0;
  for (long i = n; i > 3; i--) {
    sum += (short)((unsigned)(unsigned short)from[i] + 1);
    other[i] = from[i] * from[i + 1];
    to[i + 1] = 0;
  }
  return sum;
}
