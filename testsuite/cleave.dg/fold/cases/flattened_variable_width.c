/* Proved: y < h, x < w and w * h <= len give y * w + x < len (32-bit factors, 64-bit products). */
/* { dg-do run } */
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
long sum_image(const unsigned char *px, uint64_t len, uint32_t w, uint32_t h)
{
  if ((uint64_t)w * h > len)
    return -1;
  long total = 0;
  for (uint32_t y = 0; y < h; y++)
    for (uint32_t x = 0; x < w; x++) {
      uint64_t at = (uint64_t)y * w + x;
      if (at >= len)
        link_error();
      total += px[at];
    }
  return total;
}

int main(void)
{
  static const unsigned char px[35] = { [0] = 1, [17] = 2, [34] = 4 };
  return sum_image(px, 35, 7, 5) != 7 || sum_image(px, 35, 0, 5) != 0
      || sum_image(px, 35, 65536, 65536) != -1;
}
