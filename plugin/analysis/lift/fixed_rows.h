// Joins a row that stays the same throughout a nest to the table that the nest takes others from.
//
//   for (j = k + 1; j < n; j++)
//     for (i = k; i < m; i++)
//       a[i][j] -= a[i][k] * a[k][j];      GCC has loaded a[k] ahead of the nest
//
// As an object of its own, a[k] would have to lie apart from all the rows a[i], and it is one of
// them. So it becomes row k of the table, and the guard tests that the table still points to it.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

// Rewrites the accesses of NEST to such rows.
void join_fixed_rows(Nest &nest, Symbols &symbols, Forms &forms, Conditions &conditions);

} // namespace cleave
