// The removal of the checks that a sanitizer, -ftrapv or _FORTIFY_SOURCE has added.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/implicit.h"

namespace cleave::fold_pass {

// Whether FN is built to catch undefined behaviour, so that no proof in it may assume that away.
bool catches_undefined_behaviour(function *fn);

// Checked arithmetic whose result is unused is deleted, and its report with it. Returns some of FN
// that nothing would use but the tests and checks in REMOVED, or null.
const gimple *arithmetic_orphaned_by(function *fn, const std::set<const gimple *> &removed);

// Makes the statement of CHECK do the same without checking.
void remove_check(const ImplicitCheck &check);

} // namespace cleave::fold_pass
