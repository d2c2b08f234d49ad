// Proved: end only falls from s.size() and stays above begin, so end - 1 is inside the view.
/* { dg-do run } */
/* { dg-require-effective-target c++20 } */
/* { dg-options "-O2 -std=c++20" } */
#include <cstddef>
#include <string_view>

extern "C" __attribute__((noreturn)) void link_error() noexcept;

template <class C>
static inline decltype(auto) at(C &c, std::size_t i)
{
  if (i >= c.size())
    link_error();
  return c[i];
}

__attribute__((noipa, noinline))
std::size_t trimmed_length(std::string_view s)
{
  std::size_t begin = 0, end = s.size();
  while (begin < end && at(s, begin) == ' ')
    begin++;
  while (end > begin && at(s, end - 1) == ' ')
    end--;
  return end - begin;
}

int main()
{
  return trimmed_length("  a b   ") != 3 || trimmed_length("   ") != 0 || trimmed_length("") != 0;
}
