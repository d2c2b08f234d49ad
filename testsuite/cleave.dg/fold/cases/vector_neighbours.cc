// Proved: 1 <= i < v.size() puts both i and i - 1 inside the vector.
/* { dg-do run } */
/* { dg-require-effective-target c++20 } */
/* { dg-options "-O2 -std=c++20" } */
#include <cstddef>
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
std::size_t count_rises(const std::vector<double> &v)
{
  std::size_t rises = 0;
  for (std::size_t i = 1; i < v.size(); i++)
    rises += at(v, i - 1) < at(v, i);
  return rises;
}

int main()
{
  return count_rises({1.0, 2.5, 2.0, 7.0}) != 2 || count_rises({3.0}) != 0 || count_rises({}) != 0;
}
