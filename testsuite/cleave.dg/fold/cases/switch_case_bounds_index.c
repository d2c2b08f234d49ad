/* Proved: in case k of a switch on width, pos + width <= len (in 64 bits) gives pos + k - 1 < len. */
/* { dg-do run } */
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int operand(const unsigned char *buf, uint64_t len, uint32_t pos, uint32_t width)
{
  if ((uint64_t)pos + width > len)
    return -1;
  switch (width) {
  case 1:
    if (pos >= len)
      link_error();
    return buf[pos];
  case 2:
    if (pos + (uint64_t)1 >= len)
      link_error();
    return buf[pos] | buf[pos + (uint64_t)1] << 8;
  case 3:
    if (pos + (uint64_t)2 >= len)
      link_error();
    return buf[pos] | buf[pos + (uint64_t)1] << 8 | buf[pos + (uint64_t)2] << 16;
  default:
    return 0;
  }
}

int main(void)
{
  static const unsigned char b[4] = { 0, 3, 1, 2 };
  return operand(b, 4, 2, 2) != 0x201 || operand(b, 4, 3, 1) != 2 || operand(b, 4, 1, 3) != 0x20103
      || operand(b, 4, 3, 2) != -1 || operand(b, 4, UINT32_MAX, 1) != -1;
}
