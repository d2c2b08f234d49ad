// A conjunction of affine constraints on integer variables. With none, everything is a solution.

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "math/affine.h"

namespace cleave {

class System {
public:
  void require_nonnegative(Affine form) { inequalities_.push_back(std::move(form)); }
  void require_zero(Affine form) { equalities_.push_back(std::move(form)); }
  void append(const System &other);

  // The forms that are at least zero, and those that are zero, in the order they were required.
  const std::vector<Affine> &inequalities() const { return inequalities_; }
  const std::vector<Affine> &equalities() const { return equalities_; }

  std::string to_string(const VariableNamer &name) const;

private:
  std::vector<Affine> inequalities_;
  std::vector<Affine> equalities_;
};

} // namespace cleave
