/* Proved: i falls from used <= cap, so i - 1 < cap is a constant and __builtin_constant_p drops the opaque slow path. */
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
size_t trim_zero_limbs(const unsigned *limb, size_t cap, size_t used)
{
  if (used > cap)
    return SIZE_MAX;
  size_t i = used;
  for (; i > 0; i--) {
    require(i - 1 < cap);
    if (limb[i - 1] != 0)
      break;
  }
  return i;
}

int main(void)
{
  static const unsigned v[6] = { 0, 9, 3 };
  return trim_zero_limbs(v, 6, 6) != 3 || trim_zero_limbs(v, 6, 1) != 0 || trim_zero_limbs(v, 6, 7) != SIZE_MAX;
}
