/* Proved: 0 <= i < count as int and count <= len as size_t give (size_t)i < len. */
/* { dg-do run } */
#include <limits.h>
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int argument(const int *a, size_t len, int count, int i)
{
  if (i < 0 || i >= count)
    return -1;
  if ((size_t)count > len)
    return -2;
  if ((size_t)i >= len)
    link_error();
  return a[i];
}

int main(void)
{
  static const int a[3] = { 4, 5, 6 };
  return argument(a, 3, 3, 2) != 6 || argument(a, 3, -1, 2) != -1
      || argument(a, 3, 3, -1) != -1 || argument(a, 3, INT_MAX, 3) != -2;
}
