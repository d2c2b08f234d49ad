// Proved: a signed index falling from std::ssize(v) - 1 to 0 is below v.size().
/* { dg-do run } */
/* { dg-require-effective-target c++20 } */
/* { dg-options "-O2 -std=c++20" } */
#include <cstddef>
#include <iterator>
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
double evaluate_polynomial(const std::vector<double> &coeff, double x)
{
  double acc = 0;
  for (auto i = std::ssize(coeff) - 1; i >= 0; i--)
    acc = acc * x + at(coeff, i);
  return acc;
}

int main()
{
  return evaluate_polynomial({1, 0, 3}, 2) != 13 || evaluate_polynomial({}, 2) != 0;
}
