#include "math/polynomial.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace cleave {

Polynomial::Polynomial(const Affine &form) : Polynomial(form.constant()) {
  for (const Term &term : form.terms())
    add({term.variable}, term.coefficient);
}

Polynomial Polynomial::term(Monomial monomial, const Integer &coefficient) {
  std::sort(monomial.begin(), monomial.end());
  Polynomial result;
  result.add(monomial, coefficient);
  return result;
}

void Polynomial::add(const Monomial &monomial, const Integer &coefficient) {
  const auto entry = terms_.try_emplace(monomial).first;
  entry->second += coefficient;
  if (entry->second == 0)
    terms_.erase(entry);
}

Polynomial &Polynomial::operator+=(const Polynomial &other) {
  for (const auto &[monomial, coefficient] : other.terms_)
    add(monomial, coefficient);
  return *this;
}

Polynomial Polynomial::times(const Polynomial &other) const {
  Polynomial product;
  for (const auto &[left, left_coefficient] : terms_)
    for (const auto &[right, right_coefficient] : other.terms_) {
      Monomial both;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(both));
      product.add(both, left_coefficient * right_coefficient);
    }
  return product;
}

Integer Polynomial::constant() const {
  const auto entry = terms_.find({});
  return entry == terms_.end() ? Integer() : entry->second;
}

unsigned Polynomial::degree() const {
  std::size_t most = 0;
  for (const auto &term : terms_)
    most = std::max(most, term.first.size());
  return static_cast<unsigned>(most);
}

bool Polynomial::mentions(Variable variable) const {
  return std::any_of(terms_.begin(), terms_.end(), [&](const auto &term) {
    return std::binary_search(term.first.begin(), term.first.end(), variable);
  });
}

std::vector<Variable> Polynomial::variables() const {
  std::set<Variable> all;
  for (const auto &term : terms_)
    all.insert(term.first.begin(), term.first.end());
  return {all.begin(), all.end()};
}

Polynomial Polynomial::coefficient(Variable variable) const {
  Polynomial factor;
  for (const auto &[monomial, coefficient] : terms_) {
    Monomial rest = monomial;
    const auto place = std::find(rest.begin(), rest.end(), variable);
    if (place == rest.end())
      continue;
    rest.erase(place);
    factor.add(rest, coefficient);
  }
  return factor;
}

Polynomial Polynomial::substituted(Variable variable, const Polynomial &value) const {
  Polynomial result;
  for (const auto &[monomial, coefficient] : terms_) {
    Monomial rest;
    std::remove_copy(monomial.begin(), monomial.end(), std::back_inserter(rest), variable);
    Polynomial product = term(rest, coefficient);
    for (std::size_t factors = rest.size(); factors < monomial.size(); ++factors)
      product = product * value;
    result += product;
  }
  return result;
}

std::optional<Affine> Polynomial::as_affine() const {
  if (degree() > 1)
    return std::nullopt;
  Affine form;
  for (const auto &[monomial, coefficient] : terms_)
    form += monomial.empty() ? Affine(coefficient) : Affine::variable(monomial[0], coefficient);
  return form;
}

std::string Polynomial::to_string(const VariableNamer &name) const {
  std::string text;
  for (const auto &[monomial, coefficient] : terms_) {
    std::string factors;
    for (const Variable variable : monomial)
      factors += (factors.empty() ? "" : "*") + name(variable);
    if (!monomial.empty())
      append_summand(text, coefficient, factors);
  }
  if (text.empty() || constant() != 0)
    append_summand(text, constant(), "");
  return text;
}

} // namespace cleave
