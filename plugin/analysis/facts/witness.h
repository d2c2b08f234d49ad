// A quick, incomplete search for one solution of a problem's linear part.
//
// Most conditions in a program can go either way, and an example shows that far sooner than the
// solver can. An example also tells which case split is worth making: one that it violates.
// No proof rests on this file. It can only make the prover give up or choose a split.
#pragma once

#include <optional>
#include <vector>

#include "analysis/facts/problem.h"
#include "math/solver.h"

namespace cleave::facts {

// A value for each variable, near zero where there is a choice. Nothing if none was found.
std::optional<std::vector<Integer>> find_witness(const Problem &problem, Budget &budget);

} // namespace cleave::facts
