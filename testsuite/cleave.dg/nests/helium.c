/* GCC cannot widen integers in Helium's vectors, so lanes do that with shifts. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra" } */
#include <stdint.h>
#include <string.h>

#include "../support/twins.h"

#define FILTER(name, type)                                                                         \
  TWINS_AS(void, name, (int n, int m, type *restrict y, const type *restrict x),                   \
           (int n, int m, type *y, const type *x), (n, m, y, x))

FILTER(signed_filter, int16_t) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "in 8 lanes" "" { target helium } } */
    int32_t sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k] * x[k + n];
    y[i] = sum >> 9;
  }
}

FILTER(unsigned_filter, uint8_t) {
  for (int i = 0; i < n; i++) {
    uint32_t sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k] * x[k + n];
    y[i] = sum >> 9;
  }
}

/* Near miss: GCC gets a mask wrong once it has folded it to a constant. */
void chosen(int n, int m, int32_t *restrict y, const int32_t *restrict x) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "cleave: \[^\n\]* lanes" "" { target helium } } */
    int32_t sum = 0;
    for (int k = 0; k < m; k++)
      sum = x[i + k] > sum ? sum * 3 : sum + k;
    y[i] = sum;
  }
}

enum { MOST = 40, TAPS = 9 };

CLEAVE_OFF int main(void) {
  static int16_t x[MOST + TAPS], y[2][MOST];
  for (int i = 0; i < MOST + TAPS; i++)
    x[i] = (int16_t)(i * 40503u) / 4;
  for (int n = 0; n <= MOST; n++) {
    signed_filter(n, TAPS, y[0], x), signed_filter_stock(n, TAPS, y[1], x);
    if (memcmp(y[0], y[1], sizeof *y))
      return 1;
    unsigned_filter(n, TAPS, (uint8_t *)y[0], (uint8_t *)x);
    unsigned_filter_stock(n, TAPS, (uint8_t *)y[1], (uint8_t *)x);
    if (memcmp(y[0], y[1], sizeof *y))
      return 1;
  }
}
