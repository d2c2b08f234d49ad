/* { dg-additional-options "-fwrapv" } */
/* Signed arithmetic wraps here, in straight code and in an induction variable.
   Wrong: reason as though it could not overflow. */
#include <limits.h>
#include <stdlib.h>

#ifdef WRONG
#define FOLDED(test, value) ((void)(test), (value))
#else
#define FOLDED(test, value) (test)
#endif

__attribute__((noipa, noinline))
int stays_above(int a, int b, int step)
{
  return a <= b && step > 0 ? FOLDED(a < b + step, 1) : -1;
}

__attribute__((noipa, noinline))
int count_below_start(int start, int n)
{
  int below = 0;
  for (int k = 0, i = start; k < n; k++, i += 2)
    if (FOLDED(i < start, 0))
      below++;
  return below;
}

int main(void)
{
  if (stays_above(1, 2, 3) != 1 || stays_above(1, INT_MAX, 1) != 0
      || count_below_start(0, 2000) != 0 || count_below_start(INT_MAX - 999, 2000) != 1500)
    abort();
  return 0;
}
