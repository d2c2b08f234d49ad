/* Proved: i is a multiple of 8 below n & ~7, so i + 7 < n, with no wrap. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
unsigned sum_whole_words(const unsigned char *buf, size_t n)
{
  unsigned total = 0;
  size_t whole = n & ~(size_t)7;
  for (size_t i = 0; i < whole; i += 8) {
    if (i + 7 >= n)
      link_error();
    total += buf[i] + buf[i + 7];
  }
  return total;
}

int main(void)
{
  static const unsigned char b[23] = { [0] = 1, [7] = 2, [15] = 4, [16] = 8 };
  return sum_whole_words(b, 23) != 7 || sum_whole_words(b, 16) != 7
      || sum_whole_words(b, 15) != 3 || sum_whole_words(b, 7) != 0;
}
