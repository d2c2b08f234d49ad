// Recovers subscripts from byte offsets.
//
//   a[y * pitch + x]  =>  4*pitch*y + 4*x  =>  [y][x]
//
// The strides are the factors of the counters, and each term goes to the largest stride that
// divides it. Comparing subscripts one by one is right only if no two accesses differ by a whole
// row in a lower subscript, so that is assumed. Only differences matter, which lets a row start
// anywhere and an offset that all accesses share drop out.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// Fills in the subscripts of ACCESSES, the affine accesses to one object. Where none can be found
// the lists stay empty, which says that any two instances may meet. With BORROWS, a subscript
// that is always negative is taken to count back from the end of the row before.
void delinearise(Nest &nest, Assumptions &assumptions, const std::vector<StatementId> &accesses,
                 bool borrows);

// Gives each of ACCESSES its list in ALL, whose last member counts bytes, with that in the largest
// unit that all sizes and offsets share. Changes nothing, and returns false, unless all are affine.
bool set_subscripts(Nest &nest, const std::vector<StatementId> &accesses,
                    const std::vector<std::vector<Polynomial>> &all);

// Adds VALUE to BOUNDS, a list whose greatest (SIGN 1) or least (SIGN -1) member is what counts.
void add_bound(std::vector<Polynomial> &bounds, const Polynomial &value, int sign);

} // namespace cleave
