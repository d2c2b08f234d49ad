#include "analysis/facts/formula.h"

#include <algorithm>
#include <iterator>

namespace cleave::facts {

Formula Formula::nonnegative(Affine form) {
  if (form.is_constant())
    return constant(form.constant() >= 0);
  return Formula(Kind::Nonnegative, std::move(form));
}

Formula Formula::zero(Affine form) {
  if (form.is_constant())
    return constant(form.constant() == 0);
  return Formula(Kind::Zero, std::move(form));
}

Formula Formula::combine(Kind kind, Formula a, Formula b) {
  const bool neutral = kind == Kind::All;
  if (a.is_constant(!neutral) || b.is_constant(neutral))
    return a;
  if (b.is_constant(!neutral) || a.is_constant(neutral))
    return b;
  Formula result(kind);
  for (Formula *side : {&a, &b}) {
    if (side->kind_ == kind)
      std::move(side->parts_.begin(), side->parts_.end(), std::back_inserter(result.parts_));
    else
      result.parts_.push_back(std::move(*side));
  }
  return result;
}

Formula Formula::operator!() const {
  if (kind_ == Kind::Nonnegative)
    return nonnegative(-1 - form_);
  if (kind_ == Kind::Zero)
    return nonnegative(form_ - 1) | nonnegative(-1 - form_);
  const Kind dual = kind_ == Kind::All ? Kind::Any : Kind::All;
  Formula result(dual);
  for (const Formula &part : parts_)
    result = combine(dual, std::move(result), !part);
  return result;
}

bool Formula::holds_at(const std::vector<Integer> &point) const {
  if (kind_ == Kind::Nonnegative)
    return evaluate(form_, point) >= 0;
  if (kind_ == Kind::Zero)
    return evaluate(form_, point) == 0;
  const auto holds = [&](const Formula &part) { return part.holds_at(point); };
  return kind_ == Kind::All ? std::all_of(parts_.begin(), parts_.end(), holds)
                            : std::any_of(parts_.begin(), parts_.end(), holds);
}

Integer evaluate(const Affine &form, const std::vector<Integer> &point) {
  Integer sum = form.constant();
  for (const Term &term : form.terms())
    sum += term.coefficient * point[term.variable];
  return sum;
}

} // namespace cleave::facts
