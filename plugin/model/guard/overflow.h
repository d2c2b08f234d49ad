// Makes a guard safe to evaluate: no term, and no bound of a new loop, may overflow.
//
// Terms are computed in 64 bits, or in 32 where wider products would call a library. Where the
// types of the inputs allow a product to leave that range, a term ahead of it first bounds the
// inputs: n * m * 8 is preceded by a test that n and m are within 2^28. Larger inputs go to the
// original loop.
#pragma once

#include <set>

#include "model/guard/assumptions.h"
#include "model/result.h"

namespace cleave {

// Apart from its constant, no part of a term exceeds 2 to this power.
inline unsigned guard_value_bits(const Nest &nest) { return nest.arithmetic.bits - 3; }

// Whether TERM needs the extremes of an Element.
bool scans_values(const Nest &nest, const GuardTerm &term);
// The extremes that any of TERMS needs.
std::set<Variable> scanned_extremes(const Nest &nest, const std::vector<GuardTerm> &terms);

// Whether it needs the length of a prefix, or another result of a rehearsal.
bool needs_prefix(const Nest &nest, const GuardTerm &term);

// TERMS in an order that is safe, with the bounds that they need and without those that the bounds
// imply. The bounds also keep each of LOOP_ROWS well within an address-sized integer. None is
// tighter than 2 to the power FEWEST_INPUT_BITS, which would turn ordinary sizes away.
Result<std::vector<GuardTerm>> make_overflow_free(const Nest &nest,
                                                  const std::vector<GuardTerm> &terms,
                                                  const std::vector<Affine> &loop_rows,
                                                  unsigned fewest_input_bits = 8);

// The same in single words, if a microcontroller's sizes then still pass. That takes half the code
// and registers, and becomes NEST's arithmetic.
std::optional<std::vector<GuardTerm>> fit_in_words(Nest &nest, std::vector<GuardTerm> terms,
                                                   const std::vector<Affine> &loop_rows);

} // namespace cleave
