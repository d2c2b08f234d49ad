/* Proved: lo <= hi < n gives lo <= min(max(x, lo), hi) < n. */
/* { dg-do run } */
#include <limits.h>

extern void link_error(void);

__attribute__((noipa, noinline))
int sample_clamped(const int *a, int n, int lo, int hi, int x)
{
  if (lo < 0 || lo > hi || hi >= n)
    return -1;
  int raised = x > lo ? x : lo;
  int at = raised < hi ? raised : hi;
  if (at < lo || at >= n)
    link_error();
  return a[at];
}

int main(void)
{
  static const int a[5] = { 10, 11, 12, 13, 14 };
  return sample_clamped(a, 5, 1, 4, INT_MAX) != 14 || sample_clamped(a, 5, 1, 4, INT_MIN) != 11
      || sample_clamped(a, 5, 1, 4, 2) != 12;
}
