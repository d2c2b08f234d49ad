// A standard container has the size that resize or assign gave it.
// { dg-do run }
// { dg-require-effective-target exceptions }
// { dg-require-effective-target libstdc++ }
// { dg-options "-O2 -fno-partial-inlining" }
#include <stdexcept>
#include <string>
#include <vector>

using std::size_t;

[[gnu::noipa]] void ramp(std::vector<float> &v, size_t n) {
  v.resize(n); // { dg-optimized "noted that the size is n after resize" }
  for (size_t i = 0; i < n; i++)
    v.at(i) = i; // { dg-optimized {removed a test: i < v.size\(\) always holds} }
}

[[gnu::noipa]] int local(size_t n, size_t i) {
  std::vector<int> v; // Its destructor gives the call an edge for exceptions.
  v.assign(n, 7);
  return i < n ? v.at(i) : 0; // { dg-optimized "removed a test" }
}

[[gnu::noipa]] char padded(std::string &text, size_t width, size_t i) {
  text.resize(width, '.');
  return i < width ? text.at(i) : 0; // { dg-optimized "removed a test" }
}

[[gnu::noipa]] void one_too_many(std::vector<float> &v, size_t n) {
  v.resize(n);
  for (size_t i = 0; i <= n; i++)
    v.at(i) = i;
}

[[gnu::noipa]] void shrink(std::vector<float> &v) { v.pop_back(); }

[[gnu::noipa]] float changed_since(std::vector<float> &v, size_t n) {
  v.resize(n);
  shrink(v);
  return n > 0 ? v.at(n - 1) : 0;
}

// Only the standard's own containers make the promise.
namespace mine {
struct vector {
  size_t used;
  [[gnu::noipa]] void resize(size_t n) { used = n / 2; }
  size_t size() const noexcept { return used; }
};
} // namespace mine

[[gnu::noipa]] void namesake(mine::vector &v, size_t n) {
  v.resize(n); // { dg-bogus "noted" }
  if (v.size() < n)
    throw std::out_of_range("");
}

template <class Action> bool throws(Action action) {
  try {
    action();
  } catch (const std::out_of_range &) {
    return true;
  }
  return false;
}

int main() {
  std::vector<float> v(3);
  std::string text = "ab";
  mine::vector other;
  ramp(v, 9);
  return !(v[8] == 8 && local(4, 3) == 7 && padded(text, 4, 3) == '.' &&
           throws([&] { one_too_many(v, 5); }) && throws([&] { changed_since(v, 5); }) &&
           throws([&] { namesake(other, 4); }));
}
