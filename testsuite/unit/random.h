// Seeded choices for property tests, and enumeration of small boxes to check answers against.

#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "math/system.h"

namespace cleave::testing_support {

class Random {
public:
  explicit Random(unsigned seed) : engine_(seed) {}

  // Both ends are included.
  long between(long low, long high) {
    return low + static_cast<long>(engine_() % static_cast<unsigned long>(high - low + 1));
  }
  bool one_in(long n) { return between(1, n) == 1; }
  template <class T> T pick(const std::vector<T> &choices) {
    return choices[engine_() % choices.size()];
  }

private:
  std::mt19937 engine_;
};

// The value of each variable, by number.
using Point = std::vector<long>;

inline std::string name_of(Variable variable) { return "x" + std::to_string(variable); }

inline Integer value_at(const Affine &form, const Point &point) {
  Integer sum = form.constant();
  for (const Term &term : form.terms())
    sum += term.coefficient * point[term.variable];
  return sum;
}

inline bool holds_at(const System &system, const Point &point) {
  for (const Affine &form : system.equalities())
    if (value_at(form, point) != 0)
      return false;
  for (const Affine &form : system.inequalities())
    if (value_at(form, point) < 0)
      return false;
  return true;
}

// Whether TEST accepts a point whose DIMENSIONS coordinates all lie between LOW and HIGH.
inline bool any_point(std::size_t dimensions, long low, long high,
                      const std::function<bool(const Point &)> &test) {
  Point point(dimensions, low);
  while (!test(point)) {
    std::size_t axis = 0;
    while (axis < dimensions && point[axis] == high)
      point[axis++] = low;
    if (axis == dimensions)
      return false;
    ++point[axis];
  }
  return true;
}

inline void require_between(System &system, const Affine &low, const Affine &form,
                            const Affine &high) {
  system.require_nonnegative(form - low);
  system.require_nonnegative(high - form);
}

} // namespace cleave::testing_support
