// Proved: a frame length checked once against the span covers the later subspan bounds.
/* { dg-do run } */
/* { dg-require-effective-target c++20 } */
/* { dg-options "-O2 -std=c++20" } */
#include <cstddef>
#include <span>

extern "C" __attribute__((noreturn)) void link_error() noexcept;

template <class C>
static inline decltype(auto) at(C &c, std::size_t i)
{
  if (i >= c.size())
    link_error();
  return c[i];
}

using bytes = std::span<const unsigned char>;

static inline bytes drop(bytes s, std::size_t n)
{
  if (n > s.size())
    link_error();
  return s.subspan(n);
}

__attribute__((noipa, noinline))
int sum_check_bytes(bytes s)
{
  unsigned total = 0;
  while (s.size() >= 2) {
    std::size_t n = at(s, 0);
    if (n + 2 > s.size())
      return -1;
    s = drop(s, 1);
    s = drop(s, n);
    total += at(s, 0);
    s = drop(s, 1);
  }
  return total & 0xffff;
}

int main()
{
  static const unsigned char m[] = {2, 'h', 'i', 10, 0, 20, 1, '!', 30};
  return sum_check_bytes(m) != 60 || sum_check_bytes(bytes(m, 8)) != -1 || sum_check_bytes({}) != 0;
}
