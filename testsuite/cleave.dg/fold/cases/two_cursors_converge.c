/* Proved: j only falls from n - 1 and i < j, so both are below n. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
void reverse(char *s, size_t n)
{
  if (n == 0)
    return;
  for (size_t i = 0, j = n - 1; i < j; i++, j--) {
    if (i >= n || j >= n)
      link_error();
    char t = s[i];
    s[i] = s[j];
    s[j] = t;
  }
}

int main(void)
{
  char s[] = "stressed";
  reverse(s, 8);
  reverse(s, 1);
  reverse(s, 0);
  return __builtin_strcmp(s, "desserts") != 0;
}
