// Loops over std::vector, std::span and iterators.
// { dg-do run }
// { dg-options "-O2 -std=c++20 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" }
// { dg-require-effective-target c++20 }
#include <span>

#include "../support/containers.h"

using Floats = std::vector<float>;

TWINS(void, by_index, (Floats &a, Floats &b, const Floats &c), (a, b, c)) {
  for (size_t i = 1; i < a.size(); i++) { // { dg-optimized "cleave: .*distributed into 2 loops" }
    a[i] = b[i - 1] * 0.5f + c[i];
    b[i] = c[i] * c[i];
  }
}

TWINS(void, spans, (std::span<float> a, std::span<float> b, std::span<const float> c), (a, b, c)) {
  for (size_t i = 1; i < a.size(); i++) { // { dg-optimized "cleave: .*distributed into 2 loops" }
    a[i] = b[i - 1] * 0.5f + c[i];
    b[i] = c[i] * c[i];
  }
}

TWINS(void, range_for, (Floats &a, float &state), (a, state)) {
  float running = state;
  for (float &x : a) { // { dg-optimized "cleave: .*distributed into" }
    running = running * 0.5f + 1 / x;
    x = running;
  }
  state = running;
}

// The near miss: the loop changes the size that it tests.
TWINS(void, growing, (Floats &a, Floats &b), (a, b)) {
  for (size_t i = 1; i < a.size(); i++) { // { dg-missed "cleave: loop left alone" }
    b[i % b.size()] = a[i - 1];
    if (a.size() < 2 * b.size())
      a.push_back(a[i]);
  }
}

int main() {
  for (int n : sizes) {
    const Floats a = noise<float>(n), b = noise<float>(n), c = noise<float>(n);
    COMPARE(by_index, a, b, c);
    COMPARE(spans, a, b, c);
    COMPARE(range_for, a, 1.0f);
    COMPARE(growing, a, b);

    Floats ours = a, theirs = a;
    by_index(ours, ours, ours);
    by_index_stock(theirs, theirs, theirs);
    if (ours != theirs)
      return 1;
  }
}
