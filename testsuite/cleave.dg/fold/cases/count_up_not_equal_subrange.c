/* Proved: i runs from first until it equals last, and first <= last <= n, so i < n. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
long sum_range(const int *a, size_t n, size_t first, size_t last)
{
  if (first > last || last > n)
    return -1;
  long total = 0;
  for (size_t i = first; i != last; i++) {
    if (i >= n)
      link_error();
    total += a[i];
  }
  return total;
}

int main(void)
{
  int a[100];
  for (int i = 0; i < 100; i++)
    a[i] = i;
  return sum_range(a, 100, 90, 100) != 945 || sum_range(a, 100, 100, 100) != 0
      || sum_range(a, 100, 7, 6) != -1;
}
