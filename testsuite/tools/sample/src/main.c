#include "kernels.h"

enum { SIDE = 64, SIZE = SIDE * SIDE };
float a[SIZE], b[SIZE], c[SIZE];
int places[SIZE], bins[16];
uint8_t bytes[SIZE];

int main(void) {
  for (int round = 0; round < 40; round++) {
    shape(SIZE, a, b, c, 1.5f);
    smooth(SIZE / 2, b, a);
    speeds(SIZE / 2, bins, a, b);
    gather(SIZE / 3, a, b, places);
    lengths(SIZE / 4, b, a, c);
  }
  product(SIDE / 2, c, a, b);
  return checksum(bytes, SIZE, 1, 4000) + (first_above(SIZE, a, 1e30f) != SIZE);
}
