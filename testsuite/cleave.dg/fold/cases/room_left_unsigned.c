/* Proved: off <= cap, len <= cap - off and i < len give off + i < cap, with no wrap. */
/* { dg-do run } */
#include <stddef.h>
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int byte_of_field(const unsigned char *buf, size_t cap, size_t off, size_t len, size_t i)
{
  if (off > cap || len > cap - off || i >= len)
    return -1;
  if (off + i >= cap)
    link_error();
  return buf[off + i];
}

int main(void)
{
  static const unsigned char b[32] = { [31] = 9 };
  return byte_of_field(b, 32, 20, 12, 11) != 9 || byte_of_field(b, 32, 20, 13, 0) != -1
      || byte_of_field(b, 32, 20, SIZE_MAX, 40) != -1 || byte_of_field(b, 32, SIZE_MAX, 2, 1) != -1;
}
