/* Proved: x < w, dx <= pad and w + pad <= stride give x + dx < stride (sums formed in 64 bits). */
/* { dg-do run } */
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int padded_pixel(const unsigned char *row, uint32_t x, uint32_t dx, uint32_t w, uint32_t pad,
                 uint64_t stride)
{
  if (x >= w || dx > pad || (uint64_t)w + pad > stride)
    return -1;
  uint64_t at = (uint64_t)x + dx;
  if (at >= stride)
    link_error();
  return row[at];
}

int main(void)
{
  static const unsigned char row[24] = { [23] = 7 };
  return padded_pixel(row, 19, 4, 20, 4, 24) != 7
      || padded_pixel(row, 19, 4, UINT32_MAX, 4, 24) != -1;
}
