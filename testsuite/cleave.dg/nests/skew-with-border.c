/* A test of the counter splits the sweep in two. Each part may be skewed, but the first overwrites
   what the second read in the pass before, so the passes cannot sink into them. Under `force`, a
   plan that the verifier rejects is an error. */
/* { dg-do compile { target native } } */
/* { dg-options "-O1 -fplugin-arg-cleave-force" } */

void sweeps(unsigned n, unsigned k, unsigned passes, float *in, float *history, float *level,
            float *marks, float *x) {
  for (unsigned pass = 0; pass < passes; pass++) { /* { dg-optimized "cleave: " } */
    float *next = history + n;
    for (unsigned i = 2; i < n; i++) {
      if (i > k + 5)
        __builtin_abort();
      *next++ = in[i] * 0.625f + history[i] * 0.375f;
      if (i + k > n + 3)
        marks[i] = (level[pass] - in[i]) * 0.46875f;
      x[i] = x[i - 1] * 0.625f + in[i] * 0.375f;
    }
  }
}
