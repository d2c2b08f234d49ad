#include "math/system.h"

namespace cleave {

void System::append(const System &other) {
  if (&other == this)
    return;
  inequalities_.insert(inequalities_.end(), other.inequalities_.begin(), other.inequalities_.end());
  equalities_.insert(equalities_.end(), other.equalities_.begin(), other.equalities_.end());
}

std::string System::to_string(const VariableNamer &name) const {
  std::string text;
  for (const Affine &form : equalities_)
    text += (text.empty() ? "" : ", ") + form.to_string(name) + " == 0";
  for (const Affine &form : inequalities_)
    text += (text.empty() ? "" : ", ") + form.to_string(name) + " >= 0";
  return "{" + text + "}";
}

} // namespace cleave
