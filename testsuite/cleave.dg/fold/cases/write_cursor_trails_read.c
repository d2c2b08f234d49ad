/* Proved: the write cursor advances at most once per read, so w <= r < n. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
size_t drop_spaces(char *s, size_t n)
{
  size_t w = 0;
  for (size_t r = 0; r < n; r++) {
    if (s[r] == ' ')
      continue;
    if (w >= n)
      link_error();
    s[w++] = s[r];
  }
  return w;
}

int main(void)
{
  char s[] = "12 34  5";
  return drop_spaces(s, 8) != 5 || drop_spaces(s, 5) != 5 || drop_spaces(s, 0) != 0
      || __builtin_memcmp(s, "12345", 5) != 0;
}
