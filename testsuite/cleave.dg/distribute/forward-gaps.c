/* Jammed sums share one load with gaps. Before GCC 15, the vectorizer would read a whole vector for
   it in each iteration, and so pass the end of the array. */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-additional-options "-mavx2" { target avx2_runtime } } */
#include "../support/pages.h"

__attribute__((noipa)) unsigned parities(int n, int m, const unsigned *x, unsigned *y) {
  unsigned last = 0;
  for (int i = 0; i < n; i++) {
    unsigned parity = 0;
    for (int j = 0; j < m; j++)
      parity ^= x[2 * j];
    y[i] = parity ^ x[i];
    last = x[i + 1];
  }
  return last;
}

int main(void) {
  enum { WORDS = 16384, ROWS = 32 };
  unsigned *all = fenced(WORDS * sizeof *all), y[ROWS];
  for (int i = 0; i < WORDS; i++)
    all[i] = i * 2654435761u;
  for (int m = 290; m < 310; m++) {
    const unsigned *x = all + WORDS - (2 * m - 1);
    parities(ROWS, m, x, y);
    unsigned parity = 0;
    for (volatile int j = 0; j < m; j++)
      parity ^= x[2 * j];
    for (int i = 0; i < ROWS; i++)
      if (y[i] != (parity ^ x[i]))
        abort();
  }
}
