#include "math/affine.h"

namespace cleave {

Affine Affine::variable(Variable variable, Integer coefficient) {
  Affine form;
  if (coefficient != 0)
    form.terms_.push_back({variable, std::move(coefficient)});
  return form;
}

Affine Affine::combination(const Integer &a_factor, const Affine &a, const Integer &b_factor,
                           const Affine &b) {
  Affine sum(a_factor * a.constant_ + b_factor * b.constant_);
  sum.terms_.reserve(a.terms_.size() + b.terms_.size());
  auto left = a.terms_.begin();
  auto right = b.terms_.begin();
  while (left != a.terms_.end() || right != b.terms_.end()) {
    const bool left_first =
        right == b.terms_.end() || (left != a.terms_.end() && left->variable < right->variable);
    Term term{left_first ? left->variable : right->variable, 0};
    if (left != a.terms_.end() && left->variable == term.variable)
      term.coefficient = a_factor * (left++)->coefficient;
    if (!left_first)
      term.coefficient += b_factor * (right++)->coefficient;
    if (term.coefficient != 0)
      sum.terms_.push_back(std::move(term));
  }
  return sum;
}

const Term *Affine::find(Variable variable) const {
  for (const Term &term : terms_)
    if (term.variable == variable)
      return &term;
  return nullptr;
}

Integer Affine::coefficient(Variable variable) const {
  const Term *term = find(variable);
  return term ? term->coefficient : Integer();
}

Integer Affine::content() const {
  Integer divisor;
  for (const Term &term : terms_) {
    if (term.coefficient == 1 || term.coefficient == -1)
      return 1;
    divisor = gcd(divisor, term.coefficient);
  }
  return divisor;
}

Affine Affine::substituted(Variable variable, const Affine &value) const {
  const Term *term = find(variable);
  if (!term)
    return *this;
  return combination(1, *this, term->coefficient, value - Affine::variable(variable));
}

Affine Affine::renamed(const std::function<Variable(Variable)> &rename) const {
  Affine result(constant_);
  result.terms_.reserve(terms_.size());
  for (const Term &term : terms_) {
    const Variable name = rename(term.variable);
    if (result.terms_.empty() || result.terms_.back().variable < name)
      result.terms_.push_back({name, term.coefficient});
    else
      result += variable(name, term.coefficient);
  }
  return result;
}

Affine Affine::floor_divided(const Integer &divisor) const {
  Affine result(floor_div(constant_, divisor));
  result.terms_.reserve(terms_.size());
  for (const Term &term : terms_)
    if (Integer quotient = floor_div(term.coefficient, divisor); quotient != 0)
      result.terms_.push_back({term.variable, std::move(quotient)});
  return result;
}

std::string Affine::to_string(const VariableNamer &name) const {
  std::string text;
  for (const Term &term : terms_)
    append_summand(text, term.coefficient, name(term.variable));
  if (text.empty() || constant_ != 0)
    append_summand(text, constant_, "");
  return text;
}

void append_summand(std::string &text, const Integer &coefficient, const std::string &factors) {
  if (!text.empty())
    text += coefficient < 0 ? " - " : " + ";
  else if (coefficient < 0)
    text += "-";
  const Integer magnitude = abs(coefficient);
  if (factors.empty())
    text += magnitude.to_string();
  else
    text += magnitude == 1 ? factors : magnitude.to_string() + "*" + factors;
}

} // namespace cleave
