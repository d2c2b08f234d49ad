// Conditions on integer variables: affine constraints combined with "and" and "or".
#pragma once

#include <cstdint>
#include <vector>

#include "math/affine.h"

namespace cleave::facts {

// The constructors fold constants and flatten, so an All holds no All, and an Any no Any.
class Formula {
public:
  enum class Kind : std::uint8_t { Nonnegative, Zero, All, Any };

  static Formula constant(bool truth) { return Formula(truth ? Kind::All : Kind::Any); }
  static Formula nonnegative(Affine form);
  static Formula zero(Affine form);

  friend Formula operator&(Formula a, Formula b) {
    return combine(Kind::All, std::move(a), std::move(b));
  }
  friend Formula operator|(Formula a, Formula b) {
    return combine(Kind::Any, std::move(a), std::move(b));
  }
  Formula operator!() const;

  Kind kind() const { return kind_; }
  // What a Nonnegative or a Zero constrains.
  const Affine &form() const { return form_; }
  // What an All or an Any combines.
  const std::vector<Formula> &parts() const { return parts_; }

  bool is_constant(bool truth) const {
    return parts_.empty() && kind_ == (truth ? Kind::All : Kind::Any);
  }
  // POINT is indexed by variable.
  bool holds_at(const std::vector<Integer> &point) const;

private:
  explicit Formula(Kind kind, Affine form = {}) : kind_(kind), form_(std::move(form)) {}
  static Formula combine(Kind kind, Formula a, Formula b);

  Kind kind_;
  Affine form_;
  std::vector<Formula> parts_;
};

Integer evaluate(const Affine &form, const std::vector<Integer> &point);

} // namespace cleave::facts
