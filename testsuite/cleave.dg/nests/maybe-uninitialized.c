/* Neither the guard nor a new loop reads a variable that the source sets under a condition only. */
/* { dg-options "-O3 -Wall -Wextra -fplugin-arg-cleave-force" } */

void pointer(int n, int m, int use, float *a, float *b, float *c) {
  float *p;
  if (use)
    p = a + n;
  for (int j = 0; j < n; j++) { /* { dg-missed "'p' at line 14 may not have been set" } */
    float s = 0;
    for (int k = 0; k < m; k++)
      s += a[k] * b[k * n + j];
    c[j] = s;
    if (use)
      p[j] = s;
  }
}

/* Stock GCC warns of this one on some targets. */
void offset(int n, int m, int use, float *a, float *b, float *c) {
  int shift; /* { dg-prune-output "'shift' may be used uninitialized" } */
  if (use)
    shift = n * m;
  for (int j = 0; j < n; j++) {
    float s = 0;
    for (int k = 0; k < m; k++)
      s += a[k] * b[k * n + j];
    c[j] = s;
    if (use)
      a[j + shift] = s;
  }
}

/* The source reads it whenever the loop runs, so the guard may too. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
void used_regardless(int n, int m, int use, float *a, float *b, float **c) {
  float *p;
  if (use)
    p = *c;
  for (int j = 0; j < n; j++) { /* { dg-optimized "cleave: " } */
    float s = 0;
    for (int k = 0; k < m; k++)
      s += a[k] * b[k * n + j];
    p[j] = s;
  }
}
