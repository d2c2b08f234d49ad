/* Proved: i < used <= cap makes i < cap a constant, so __builtin_constant_p drops the opaque slow path. */
/* { dg-do run } */
#include <stddef.h>
#include <stdint.h>

extern void link_error(void);

static inline __attribute__((always_inline)) void require(int ok)
{
  if (__builtin_constant_p(ok) && ok)
    return;
  __asm__("" : "+r"(ok));
  if (!ok)
    link_error();
}

__attribute__((noipa, noinline))
int next_slot(const int *a, size_t cap, size_t used, size_t i)
{
  if (used >= cap)
    return -1;
  if (i >= used)
    return -2;
  require(i + 1 < cap);
  return a[i + 1];
}

int main(void)
{
  static const int a[4] = { 5, 6, 7, 8 };
  return next_slot(a, 4, 3, 2) != 8 || next_slot(a, 4, 4, 2) != -1 || next_slot(a, 4, 3, SIZE_MAX) != -2;
}
