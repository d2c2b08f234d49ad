// Polynomials with integer coefficients, for addresses such as pitch*y + x that are not affine.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "math/affine.h"

namespace cleave {

// A product of variables, sorted. Repeats are powers, and the empty product is 1.
using Monomial = std::vector<Variable>;

class Polynomial {
public:
  Polynomial() = default;
  Polynomial(const Integer &constant) { add({}, constant); }
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Polynomial(T constant) : Polynomial(Integer(constant)) {}
  Polynomial(const Affine &form);
  static Polynomial variable(Variable variable) { return term({variable}, 1); }
  // MONOMIAL may be in any order.
  static Polynomial term(Monomial monomial, const Integer &coefficient);

  // No coefficient is zero.
  const std::map<Monomial, Integer> &terms() const { return terms_; }
  Integer constant() const;
  bool is_constant() const { return degree() == 0; }
  // The most factors in any term; 0 for a constant.
  unsigned degree() const;
  bool mentions(Variable variable) const;
  // Sorted, each once.
  std::vector<Variable> variables() const;
  // The terms that hold VARIABLE, divided by it once: for x, x*x*y + 2*x + y gives x*y + 2.
  Polynomial coefficient(Variable variable) const;

  Polynomial substituted(Variable variable, const Polynomial &value) const;
  // Empty if the degree is above 1.
  std::optional<Affine> as_affine() const;
  std::string to_string(const VariableNamer &name) const;

  friend Polynomial operator+(Polynomial a, const Polynomial &b) { return a += b; }
  friend Polynomial operator-(Polynomial a, const Polynomial &b) { return a -= b; }
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b) { return a.times(b); }
  Polynomial operator-() const { return times(-1); }
  Polynomial &operator+=(const Polynomial &other);
  Polynomial &operator-=(const Polynomial &other) { return *this += -other; }

  friend bool operator==(const Polynomial &a, const Polynomial &b) { return a.terms_ == b.terms_; }
  friend bool operator!=(const Polynomial &a, const Polynomial &b) { return !(a == b); }
  // An order for containers. It does not compare values.
  friend bool operator<(const Polynomial &a, const Polynomial &b) { return a.terms_ < b.terms_; }

private:
  void add(const Monomial &monomial, const Integer &coefficient);
  Polynomial times(const Polynomial &other) const;

  std::map<Monomial, Integer> terms_;
};

} // namespace cleave
