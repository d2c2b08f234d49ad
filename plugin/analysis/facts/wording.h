// Conditions and facts as a remark shows them.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/implicit.h"
#include "analysis/facts/invariants.h"

namespace cleave::facts {

// Where the user wrote STATEMENT, or the call of the library's function that it was inlined from.
dump_user_location_t user_location(const gimple *statement);

std::string comparison_text(const Comparison &comparison);
// The condition under which CHECK passes.
std::string check_text(const ImplicitCheck &check);
std::string invariant_text(const Invariant &invariant);

// A fact, and where it comes from, such as "line 3". That is empty if it is not known.
struct Wording {
  std::string fact;
  std::string origin;
  bool is_on_every_path = true;

  std::string text() const;
};

// The condition under which WAY is taken.
Wording branch_wording(edge way);
// Stands for all the facts of the library's function that STATEMENT was inlined from, if there is
// one.
std::optional<Wording> library_wording(const gimple *statement);
// What holds after STATEMENT, which is a check or an assumption.
Wording passed_wording(gimple *statement);

} // namespace cleave::facts
