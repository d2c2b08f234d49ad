// The checks of a hardened standard library go where the code around them shows them to be dead.
// { dg-require-effective-target c++20 }
// { dg-options "-O2 -std=c++20 -D_GLIBCXX_ASSERTIONS -fno-partial-inlining" }
// { dg-final { scan-assembler-not {\t(call|jmp|bl?)\t\S*(assert|out_of_range)} { target gcc12 } } }
#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using std::size_t;

long backwards(const std::vector<int> &v) {
  long sum = 0;
  for (size_t i = v.size(); i-- > 0;)
    sum = sum * 3 + v.at(i);
  return sum;
}

long next_neighbour(const std::vector<int> &v) {
  long sum = 0;
  for (size_t i = 0; i + 1 < v.size(); i++)
    sum += v[i] * v[i + 1];
  return sum;
}

long three_point(const std::vector<int> &v) {
  long sum = 0;
  if (v.size() >= 3)
    for (size_t i = 1; i < v.size() - 1; i++)
      sum += v[i - 1] + v[i] * v[i + 1];
  return sum;
}

long int_index(std::span<const int> s) {
  long sum = 0;
  for (int i = 0; i < static_cast<int>(s.size()); i++)
    sum += s[i];
  return sum;
}

long same_size(const std::vector<int> &a, const std::vector<double> &b) {
  long sum = 0;
  if (a.size() == b.size())
    for (size_t i = 0; i < a.size(); i++)
      sum += a[i] * b[i];
  return sum;
}

bool palindrome(std::string_view s) {
  for (size_t i = 0; i < s.size() / 2; i++)
    if (s[i] != s[s.size() - 1 - i])
      return false;
  return true;
}

bool ends_with(const std::string &s, const std::string &tail) {
  if (tail.size() > s.size())
    return false;
  for (size_t i = 0; i < tail.size(); i++)
    if (s.at(s.size() - tail.size() + i) != tail.at(i))
      return false;
  return true;
}

size_t words(std::string_view s) {
  size_t count = 0;
  while (!s.empty()) {
    size_t n = 0;
    while (n < s.size() && s[n] != ' ')
      n++;
    count += s.substr(0, n).size() > 2;
    s.remove_prefix(std::min(n + 1, s.size()));
  }
  return count;
}

unsigned blocks(std::span<const std::uint8_t> s) {
  unsigned sum = 0;
  for (size_t at = 0; at < s.size();) {
    const auto block = s.subspan(at, std::min<size_t>(16, s.size() - at));
    sum += block.front() + block.back();
    at += block.size();
  }
  return sum;
}

long subspan_of_checked_range(std::span<const int> s, size_t offset, size_t count) {
  if (offset > s.size() || count > s.size() - offset)
    return 0;
  long sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += s[offset + i];
  return sum;
}

size_t unique(std::span<int> s) {
  if (s.empty())
    return 0;
  size_t last = 0;
  for (size_t i = 1; i < s.size(); i++)
    if (s[i] != s[last])
      s[++last] = s[i];
  return last + 1;
}

void insertion_sort(std::vector<double> &v) {
  for (size_t i = 1; i < v.size(); i++)
    for (size_t j = i; j > 0 && v[j] < v[j - 1]; j--)
      std::swap(v[j], v[j - 1]);
}

size_t partition(std::span<int> s, int pivot) {
  size_t lo = 0, hi = s.size();
  while (lo < hi)
    if (s[lo] < pivot)
      lo++;
    else
      std::swap(s[lo], s[--hi]);
  return lo;
}

int lookup(const std::vector<int> &table, size_t hash) {
  return table.empty() ? 0 : table[hash % table.size()];
}

int median(const std::vector<int> &v) { return v.empty() ? 0 : v[v.size() / 2] + v[v.size() - 1]; }

struct Point {
  float x, y, z;
};

float pairs(const std::vector<Point> &v) {
  float sum = 0;
  for (size_t i = 0; i < v.size(); i++)
    for (size_t j = 0; j < i; j++)
      sum += v[i].x * v[j].y;
  return sum;
}

long matrix(std::span<const int> m, size_t columns) {
  long sum = 0;
  if (columns != 0)
    for (size_t row = 0; row < m.size() / columns; row++)
      for (size_t column = 0; column < columns; column++)
        sum += m[row * columns + column];
  return sum;
}

unsigned records(std::span<const std::uint8_t> s) {
  unsigned sum = 0;
  for (size_t at = 0; s.size() - at >= 2;) {
    const size_t length = s[at + 1];
    if (length > s.size() - at - 2)
      break;
    for (size_t i = 0; i < length; i++)
      sum += s[at + 2 + i];
    at += 2 + length;
  }
  return sum;
}

int bounded_copy(std::array<char, 64> &out, std::string_view in) {
  const size_t n = std::min(in.size(), out.size() - 1);
  size_t i = 0;
  for (; i < n && in[i]; i++)
    out[i] = in[i];
  out[i] = 0;
  return i;
}
