/* Column sums get one version for the cache and one beyond it. Both run here. */
/* { dg-do run { target { x86_64-*-* && native } } } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
#include <stdlib.h>

__attribute__((noipa)) void column_sums(int n, int m, float *out, const float *table) {
  for (int j = 0; j < m; j++) { /* { dg-optimized "cleave: made one version for small sizes and one for large.*bytes of stack" } */
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += table[i * m + j];
    out[j] = sum;
  }
}

/* The near miss: the sizes are known. */
float known[64][64];
__attribute__((noipa)) void known_sums(float *out) {
  for (int j = 0; j < 64; j++) { /* { dg-bogus "one version" } */
    float sum = 0;
    for (int i = 0; i < 64; i++)
      sum += known[i][j];
    out[j] = sum;
  }
}

int main(void) {
  enum { MOST = 4099 };
  float *table = malloc(sizeof(float) * MOST * MOST), out[MOST];
  for (int side = 4; side <= MOST; side = side * 4 - 9) {
    for (int i = 0; i < side * side; i++)
      table[i] = i % side % 7;
    column_sums(side, side, out, table);
    for (int j = 0; j < side; j++)
      if (out[j] != j % 7 * side)
        abort();
  }
  return 0;
}
