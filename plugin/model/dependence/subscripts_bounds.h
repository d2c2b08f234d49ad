// Quick proofs from loop bounds, without the solver. Sound but incomplete.
//
// To show that a form is negative, replace its innermost counter by the bound that makes the
// form greatest, then the next counter, then the symbols. With 0 <= j <= i < n:
//
//   j - n   <=   i - n   <=   -1

#pragma once

#include <cstdint>
#include <vector>

#include "model/dependence/subscripts.h"

namespace cleave {

class LoopBounds {
public:
  // PROBLEM must outlive this object.
  explicit LoopBounds(const SubscriptProblem &problem);

  bool proves_negative(const Affine &form) const;

private:
  // SIGN * FORM >= 0, read as a bound on the variable of INNERMOST, one of the terms of FORM.
  struct Bound {
    const Affine *form;
    const Term *innermost;
    int sign;
  };

  std::uint64_t depth(Variable variable) const;
  const Term &innermost_term(const Affine &form) const;
  bool proves_negative(const Affine &form, unsigned &attempts) const;

  const SubscriptProblem &problem_;
  std::vector<Bound> bounds_;
};

} // namespace cleave
