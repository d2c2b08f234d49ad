// Iteration domains as constraint systems.
//
// A question about two statement instances needs two copies of each counter. The first instance
// uses the nest's own variables, and the second their twins.
#pragma once

#include "model/solver_limit.h"
#include "model/nest.h"

namespace cleave {

// Rows that are nonnegative exactly within the bounds of LOOP: for its lower bound, for its upper,
// and then its limits.
std::vector<Affine> own_bounds(const Nest &nest, LoopId loop);
// The same for LOOP and the loops around it.
std::vector<Affine> bounds_of(const Nest &nest, LoopId loop);

Variable twin(const Nest &nest, Variable variable);
Affine twin(const Nest &nest, const Affine &affine);

// The pairs of an instance of A and an instance of B. Each is within its bounds and keeps its
// extra rows nonnegative.
System pair_domain(const Nest &nest, StatementId a, const std::vector<Affine> &extra_a,
                   StatementId b, const std::vector<Affine> &extra_b);

// Adds to SYSTEM what is known of the inputs that it mentions. The limits of wide types matter
// only to questions about wrapping, and slow the solver, so they come only with WITH_TYPE_LIMITS.
void add_facts(const Nest &nest, System &system, bool with_type_limits);

// Whether SYSTEM is proved to have no solution within LIMIT.
bool proved_empty(const System &system, SolverLimit &limit);

// Whether each solution of SYSTEM is proved to keep all the rows of one of PARTS, from NEXT on,
// nonnegative.
bool is_covered(const Nest &nest, const System &system,
                const std::vector<std::vector<Affine>> &parts, SolverLimit &limit,
                std::size_t next = 0);

// The form that is zero exactly where PREDICATE is false, as `i - j` is for `i != j`; if any.
std::optional<Polynomial> diagonal_left_out(const Nest &nest, StatementId predicate);

} // namespace cleave
