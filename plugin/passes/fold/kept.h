// The remark for a check that stays in a loop.
//
//   for (i = 0; i < n; i++)            could not prove the check i + k < size in a loop:
//     if (i + k >= size) abort();      nothing before the loop shows that n + k <= size
//
// The missing fact is the check itself, with each counter at the end of its range that is hardest.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/prover.h"

namespace cleave::fold_pass {

struct KeptCheck {
  gimple *statement;
  Comparison passing; // Unused if STATEMENT is an implicit check.
  Prover *prover;     // The one that failed.
};

void report_kept(const KeptCheck &check);

} // namespace cleave::fold_pass
