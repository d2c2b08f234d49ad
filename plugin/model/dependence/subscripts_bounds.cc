#include "model/dependence/subscripts_bounds.h"

#include <algorithm>
#include <limits>

namespace cleave {
namespace {

// A variable can have several bounds, and trying every combination would be exponential.
constexpr unsigned attempts_per_proof = 48;

} // namespace

LoopBounds::LoopBounds(const SubscriptProblem &problem) : problem_(problem) {
  const auto add = [&](const Affine &form, int sign) {
    if (!form.is_constant())
      bounds_.push_back({&form, &innermost_term(form), sign});
  };
  for (const Affine &form : problem.domain.equalities()) {
    add(form, 1);
    add(form, -1);
  }
  for (const Affine &form : problem.domain.inequalities())
    add(form, 1);
}

// A distinct number for each variable: symbols come first, then counters from the outside in.
std::uint64_t LoopBounds::depth(Variable variable) const {
  std::uint64_t next = std::uint64_t(std::numeric_limits<Variable>::max()) + 1;
  for (const auto *counters : {&problem_.source_counters, &problem_.sink_counters})
    for (const Variable counter : *counters) {
      if (counter == variable)
        return next;
      ++next;
    }
  return variable;
}

const Term &LoopBounds::innermost_term(const Affine &form) const {
  return *std::max_element(
      form.terms().begin(), form.terms().end(),
      [&](const Term &a, const Term &b) { return depth(a.variable) < depth(b.variable); });
}

bool LoopBounds::proves_negative(const Affine &form) const {
  unsigned attempts = attempts_per_proof;
  return proves_negative(form, attempts);
}

bool LoopBounds::proves_negative(const Affine &form, unsigned &attempts) const {
  if (form.is_constant())
    return form.constant() < 0;
  const Term &term = innermost_term(form);
  for (const Bound &bound : bounds_) {
    if (bound.innermost->variable != term.variable ||
        bound.sign * bound.innermost->coefficient.sign() == term.coefficient.sign())
      continue;
    if (attempts == 0)
      return false;
    --attempts;
    // Adding a multiple of the bound cancels the variable, and can only raise the form.
    const Affine raised = Affine::combination(abs(bound.innermost->coefficient), form,
                                              bound.sign * abs(term.coefficient), *bound.form);
    if (proves_negative(raised, attempts))
      return true;
  }
  return false;
}

} // namespace cleave
