// The bytes that a set of accesses to one object can touch over a whole nest, for a guard to
// compare.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// An offset into TABLE's rows as the byte of its pointer, and the byte within the row.
std::pair<Polynomial, Polynomial> row_and_byte(const RowTable &table, const Polynomial &offset);

// Each of ACCESSES is affine or has a reach. May add to ASSUMPTIONS, even if it fails.
std::optional<Extent> extent_of(const Nest &nest, Assumptions &assumptions,
                                const std::vector<StatementId> &accesses);

// Gives both extents of TERM, which are those of FIRST and SECOND, their columns if they may be
// blocks of one matrix. A library's routines are often called so, and the extents then overlap:
//
//   gemm(m, n, k, a + k * lda, lda, a + k, lda, a + k * lda + k, lda);
void find_columns(const Nest &nest, Assumptions &assumptions, GuardTerm &term,
                  const std::vector<StatementId> &first, const std::vector<StatementId> &second);

} // namespace cleave
