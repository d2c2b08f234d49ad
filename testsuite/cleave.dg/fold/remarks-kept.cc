// A check that stays in a loop names the fact that is missing, in the source's words and at the
// user's line.
// { dg-require-effective-target c++20 }
// { dg-options "-O2 -std=c++20 -D_GLIBCXX_ASSERTIONS -fno-partial-inlining" }
// { dg-bogus {cleave: (could not|removed)[^\n]*(_M_|\$|\[ex\]|_EXPR|tmp[0-9]| _[0-9])} "internals" { target *-*-* } 0 }
#include <span>
#include <vector>

using std::size_t;

long shifted(std::span<const int> in, size_t n, size_t k) {
  long sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += in[i + k]; // { dg-missed {that (i \+ k|k \+ i) < in.size\(\): nothing before the loop shows that (k \+ n|n \+ k) <= in.size\(\)} }
  return sum;
}

long other_vector(const std::vector<int> &a, const std::vector<double> &b) {
  long sum = 0;
  for (size_t i = 0; i < a.size(); i++)
    sum += a[i] * b[i]; // { dg-missed {nothing before the loop shows that a.size\(\) <= b.size\(\)} }
  return sum;
}

long gathered(std::span<const int> table, std::span<const unsigned> picks) {
  long sum = 0;
  for (size_t i = 0; i < picks.size(); i++)
    sum += table[picks[i]]; // { dg-missed {nothing bounds picks\[i\], which the loop changes or loads again} }
  return sum;
}

long inner(std::span<const int> in, size_t rows, size_t columns) {
  long sum = 0;
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      sum += in[row + column]; // { dg-missed {nothing before the 2 loops shows that .*rows.* <= in.size\(\)} }
  return sum;
}

long products(std::span<const long> factors) {
  long product = 1;
  for (const long factor : factors)
    if (__builtin_mul_overflow(product, factor, &product)) // { dg-missed {in a loop, that .*factor.* does not overflow} }
      __builtin_trap();
  return product;
}
