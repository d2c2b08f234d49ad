// Affine forms over numbered integer variables: 2*x3 - x17 + 5.

#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "math/integer.h"

namespace cleave {

// What a number stands for is the caller's business. Numbers need not be dense.
using Variable = unsigned;
using VariableNamer = std::function<std::string(Variable)>;

struct Term {
  Variable variable;
  Integer coefficient;

  friend bool operator==(const Term &a, const Term &b) {
    return a.variable == b.variable && a.coefficient == b.coefficient;
  }
  friend bool operator<(const Term &a, const Term &b) {
    return a.variable != b.variable ? a.variable < b.variable : a.coefficient < b.coefficient;
  }
};

class Affine {
public:
  using Term = cleave::Term;

  Affine() = default;
  Affine(Integer constant) : constant_(std::move(constant)) {}
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Affine(T constant) : constant_(constant) {}
  static Affine variable(Variable variable, Integer coefficient = 1);
  // A_FACTOR * A + B_FACTOR * B, in one pass.
  static Affine combination(const Integer &a_factor, const Affine &a, const Integer &b_factor,
                            const Affine &b);

  const Integer &constant() const { return constant_; }
  // Sorted by variable, without zero coefficients.
  const std::vector<Term> &terms() const { return terms_; }
  Integer coefficient(Variable variable) const;
  bool mentions(Variable variable) const { return find(variable) != nullptr; }
  bool is_constant() const { return terms_.empty(); }
  // The greatest common divisor of the coefficients; 0 for a constant.
  Integer content() const;

  Affine substituted(Variable variable, const Affine &value) const;
  // Variables that get the same new number are added up.
  Affine renamed(const std::function<Variable(Variable)> &rename) const;
  // Every coefficient, and the constant, divided by DIVISOR and rounded down.
  Affine floor_divided(const Integer &divisor) const;
  std::string to_string(const VariableNamer &name) const;

  friend Affine operator+(const Affine &a, const Affine &b) { return combination(1, a, 1, b); }
  friend Affine operator-(const Affine &a, const Affine &b) { return combination(1, a, -1, b); }
  friend Affine operator*(const Affine &a, const Integer &k) { return combination(k, a, 0, {}); }
  friend Affine operator*(const Integer &k, const Affine &a) { return a * k; }
  Affine operator-() const { return *this * -1; }
  Affine &operator+=(const Affine &other) { return *this = *this + other; }
  Affine &operator-=(const Affine &other) { return *this = *this - other; }

  friend bool operator==(const Affine &a, const Affine &b) {
    return a.constant_ == b.constant_ && a.terms_ == b.terms_;
  }
  friend bool operator!=(const Affine &a, const Affine &b) { return !(a == b); }
  // An order for containers, by terms and then by constant. It does not compare values.
  friend bool operator<(const Affine &a, const Affine &b) {
    return a.terms_ == b.terms_ ? a.constant_ < b.constant_ : a.terms_ < b.terms_;
  }

private:
  const Term *find(Variable variable) const;

  std::vector<Term> terms_;
  Integer constant_;
};

// Adds COEFFICIENT times FACTORS (empty for a constant) to the printed sum TEXT.
void append_summand(std::string &text, const Integer &coefficient, const std::string &factors);

} // namespace cleave
