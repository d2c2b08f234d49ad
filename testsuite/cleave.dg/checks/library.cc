// The checks of _GLIBCXX_ASSERTIONS, which abort, and of at(), which throws.
// { dg-do run }
// { dg-options "-O2 -std=c++20 -D_GLIBCXX_ASSERTIONS -ffp-contract=off -Wall -Wextra" }
// { dg-require-effective-target c++20 }
// { dg-require-effective-target exceptions }
#include <span>

#include "../support/containers.h"

using Floats = std::vector<float>;
using Ints = std::vector<int>;

TWINS(void, spans, (std::span<float> out, std::span<const float> x, std::span<const float> y),
      (out, x, y)) {
  for (size_t i = 0; i < out.size(); i++) // { dg-optimized "cleave: .*removed 2 checks" }
    out[i] = 0.5f * x[i] + y[i];
}

struct Particles {
  Floats position, speed;
  bool operator==(const Particles &) const = default;
};

TWINS(void, members, (Particles &p, const Floats &force), (p, force)) {
  for (size_t i = 0; i < p.position.size(); i++) { // { dg-optimized "cleave: .*removed 2 checks" }
    p.speed[i] = 0.5f * p.speed[i] + force[i];
    p.position[i] += 0.25f * p.speed[i];
  }
}

TWINS(void, throwing, (Ints &out, const Ints &in, int n), (out, in, n)) {
  for (int i = 0; i < n; i++) // { dg-optimized "cleave: .*removed 2 checks" }
    out.at(i) = in.at(n - 1 - i) * 3;
}

TWINS(void, image, (int width, int height, std::span<float> out, std::span<const float> in),
      (width, height, out, in)) {
  for (int y = 1; y < height - 1; y++) // { dg-optimized "cleave: .*removed . checks" }
    for (int x = 1; x < width - 1; x++) {
      int at = y * width + x;
      out[at] = in[at - 1] + in[at + 1] + in[at - width] + in[at + width];
    }
}

// The near miss: the subscript is data.
TWINS(void, gathering, (Ints &out, const Ints &table), (out, table)) {
  for (int &x : out) // { dg-bogus "removed" }
    x = table.at(x);
}

int main() {
  for (int n : sizes) {
    const Floats a = noise<float>(n), b = noise<float>(n), c = noise<float>(n);
    COMPARE(spans, a, b, c);
    COMPARE(members, Particles{a, b}, c);
    COMPARE(throwing, noise<int>(n), noise<int>(n), n);
    COMPARE(image, n / 8, 8, a, b);
    COMPARE(gathering, noise<int>(n), noise<int>(1000));
  }

  const Floats full = noise<float>(600), one_short = noise<float>(599);
  COMPARE_ENDING(Ending::Aborted, spans, full, one_short, full);
  COMPARE_ENDING(Ending::Aborted, spans, full, full, Floats());
  COMPARE_ENDING(Ending::Aborted, members, Particles{full, one_short}, full);
  COMPARE_ENDING(Ending::Aborted, image, 60, 10, full, noise<float>(598));
  COMPARE_ENDING(Ending::Threw, throwing, noise<int>(599), noise<int>(600), 600);
  COMPARE_ENDING(Ending::Threw, throwing, noise<int>(600), noise<int>(599), 600);
  COMPARE_ENDING(Ending::Threw, gathering, noise<int>(600), noise<int>(900));
}
