/* Bytes may alias anything, but a small index keeps the scatter within bounds that a guard can test. */
/* { dg-do run } */
/* { dg-options "-O3 -fplugin-arg-cleave-force" } */
#include <cleave.h>

enum { BINS = 256, MOST = 600 };
#define LUMA(i) ((r[i] * 77 + g[i] * 150 + r[i] * g[i] / 256 * 29) >> 8)

__attribute__((noipa)) void count(int n, unsigned *bins, const unsigned char *r, const unsigned char *g) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: distributed into 2 loops" } */
    bins[LUMA(i)]++;
}

CLEAVE_OFF void reference(int n, unsigned *bins, const unsigned char *r, const unsigned char *g) {
  for (int i = 0; i < n; i++)
    bins[LUMA(i)]++;
}

/* An index that may be any int leaves the reach unknown. */
void count_wide(int n, unsigned *bins, const unsigned char *r, int scale) {
  for (int i = 0; i < n; i++) /* { dg-missed "cleave: loop left alone: .*'bins'.* may depend on" } */
    bins[r[i] * scale]++;
}

CLEAVE_OFF int main(void) {
  enum { WORDS = BINS + 2 * MOST };
  static unsigned got[WORDS], expected[WORDS];
  /* The pixels start within the bins, in the last of them, and just past them. */
  const int starts[] = {0, 200, 4 * BINS - 4, 4 * BINS - 1, 4 * BINS};
  for (unsigned s = 0; s < sizeof starts / sizeof *starts; s++)
    for (int n = 0; n < MOST; n += 37) {
      for (unsigned i = 0; i < WORDS; i++)
        got[i] = expected[i] = i % 3 ? ~0u : i * 2654435761u;
      count(n, got, (unsigned char *)got + starts[s], (unsigned char *)got + starts[s] + 1);
      reference(n, expected, (unsigned char *)expected + starts[s], (unsigned char *)expected + starts[s] + 1);
      if (__builtin_memcmp(got, expected, sizeof got))
        __builtin_abort();
    }
}
