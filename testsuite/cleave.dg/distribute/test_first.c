/* With a flag in its condition the loop is not rotated until just before the vectorizer, which then
   takes all of it. A split would leave the floating-point half scalar. */
/* { dg-options "-O3" } */
/* { dg-require-effective-target vect_float } */
int wanted, count;

void fill(float *p, int k) {
  for (int i = 0; wanted && i < count + 256; i++) { /* { dg-bogus "cleave: distributed" } */
    unsigned r = i * 12 + k;
    r = (r ^ r >> 16) * 0x7feb352du;
    r = (r ^ r >> 15) * 0x846ca68bu;
    p[i] = 0.25f + ((r ^ r >> 16) >> 8) / 33554432.f;
  }
}
