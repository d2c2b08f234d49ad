// Proved: i < std::min(a.size(), b.size()) is inside both vectors.
/* { dg-do run } */
/* { dg-require-effective-target c++20 } */
/* { dg-options "-O2 -std=c++20" } */
#include <cstddef>
#include <algorithm>
#include <vector>

extern "C" __attribute__((noreturn)) void link_error() noexcept;

template <class C>
static inline decltype(auto) at(C &c, std::size_t i)
{
  if (i >= c.size())
    link_error();
  return c[i];
}

__attribute__((noipa, noinline))
long dot(const std::vector<int> &a, const std::vector<short> &b)
{
  const std::size_t n = std::min(a.size(), b.size());
  long total = 0;
  for (std::size_t i = 0; i < n; i++)
    total += long(at(a, i)) * at(b, i);
  return total;
}

int main()
{
  return dot({1, 2, 3}, {4, 5}) != 14 || dot({2}, {4, 5}) != 8 || dot({}, {1}) != 0;
}
