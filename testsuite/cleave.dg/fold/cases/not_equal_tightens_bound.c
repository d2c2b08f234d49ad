/* Proved: pos <= mark <= len with pos != mark and mark != len gives pos + 1 < len. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int peek_next(const char *s, size_t len, size_t mark, size_t pos)
{
  if (pos > mark || mark > len)
    return -1;
  if (pos == mark)
    return -2;
  if (mark == len)
    return -3;
  if (pos + 1 >= len)
    link_error();
  return s[pos + 1];
}

int main(void)
{
  return peek_next("key=v", 5, 4, 3) != 'v' || peek_next("key=v", 5, 4, 4) != -2
      || peek_next("key=v", 5, 5, 4) != -3 || peek_next("key=v", 5, 6, 4) != -1;
}
