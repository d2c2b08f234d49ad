/* Proved: end - p >= 2 + n leaves room for the two header bytes and for n more after them. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
const unsigned char *skip_option(const unsigned char *p, const unsigned char *end, unsigned char n)
{
  if (end - p < 2 + (ptrdiff_t)n)
    return NULL;
  p += 2;
  if (p > end)
    link_error();
  if (end - p < n)
    link_error();
  return p + n;
}

int main(void)
{
  static const unsigned char b[12];
  return skip_option(b, b + 12, 10) != b + 12 || skip_option(b, b + 12, 11) != NULL
      || skip_option(b + 10, b + 12, 0) != b + 12 || skip_option(b + 12, b, 0) != NULL;
}
