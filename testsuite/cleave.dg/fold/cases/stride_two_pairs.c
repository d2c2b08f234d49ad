/* Proved: i steps by 2 while i + 1 < n, and n <= cap, so i < cap and i + 1 < cap (i is wider than n). */
/* { dg-do run } */
#include <stddef.h>
#include <stdint.h>

extern void link_error(void);

__attribute__((noipa, noinline))
long sum_of_pair_products(const short *a, size_t cap, uint32_t n)
{
  if (n > cap)
    return -1;
  long total = 0;
  for (uint64_t i = 0; i + 1 < n; i += 2) {
    if (i >= cap || i + 1 >= cap)
      link_error();
    total += a[i] * a[i + 1];
  }
  return total;
}

int main(void)
{
  static const short a[7] = { 1, 2, 3, 4, 5, 6, 7 };
  return sum_of_pair_products(a, 7, 7) != 44 || sum_of_pair_products(a, 6, 6) != 44
      || sum_of_pair_products(a, 7, 1) != 0 || sum_of_pair_products(a, 7, UINT32_MAX) != -1;
}
