/* Proved: hi never rises above n, and lo < hi gives lo + (hi - lo) / 2 < hi. */
/* { dg-do run } */
#include <stddef.h>

extern void link_error(void);

__attribute__((noipa, noinline))
size_t lower_bound(const int *a, size_t n, int key)
{
  size_t lo = 0, hi = n;
  while (lo < hi) {
    size_t mid = lo + (hi - lo) / 2;
    if (mid >= n)
      link_error();
    if (a[mid] < key)
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}

int main(void)
{
  static const int a[7] = { 2, 3, 5, 7, 11, 13, 17 };
  return lower_bound(a, 7, 11) != 4 || lower_bound(a, 7, 99) != 7
      || lower_bound(a, 7, 0) != 0 || lower_bound(a, 0, 5) != 0;
}
