/* A later loop may read `s` again only from a buffer that an earlier loop has filled. Here the loop
   that sets `s` also reads it, and a store in a still earlier loop feeds that recurrence. */
/* { dg-options "-O1 -fplugin-arg-cleave-force" } */

float two_readers(unsigned start, unsigned n, float *a, const float *b, const float *c) {
  float s = 0.5f, sum = 0;
  for (unsigned i = start; i < n; i++) { /* { dg-optimized "cleave: .*distributed" } */
    a[i] = a[i - 1] + s;
    sum += (signed char)i - s;
    s = a[i] / c[i];
    if (i < n / 2)
      a[i] = a[i + 1] - b[i];
    a[i] = s - b[i];
  }
  return sum;
}
