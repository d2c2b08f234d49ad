// Polynomials with Piecewise symbols, as clamps and wraps give them, taken apart into plain ones.
//
//   4 * max(x - 1, 0)  =>  4 * x - 4 where x - 1 >= 0, and 0 where -x >= 0
#pragma once

#include "model/nest.h"

namespace cleave {

struct Piece {
  Polynomial value;
  std::vector<Polynomial> rows; // Nonnegative where the whole has this value.
};

// VALUE's pieces, which have no Piecewise symbol and cover every point. Some may be empty.
std::vector<Piece> pieces_of(const Nest &nest, const Polynomial &value);

// The Piecewise symbols in VALUE and in their operands, latest first.
std::vector<Variable> piecewise_symbols(const Nest &nest, const Polynomial &value);

// Polynomials of which VALUE is always the least, as `min(a, b) - max(c, d)` is of four. They are
// all nonnegative exactly where it is. Empty if there are no such.
std::optional<std::vector<Polynomial>> conjuncts_of(const Nest &nest, const Polynomial &value);

} // namespace cleave
