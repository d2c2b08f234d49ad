// What GCC's vectorizer can take. Cleave's own lanes need no such test: the schedule says where
// they are legal, and a statement without a vector form runs lane by lane.
#pragma once

#include "model/plan/context.h"

namespace cleave {

// What keeps a loop scalar: a dependence, or else a statement.
struct Obstacle {
  const Dependence *dependence = nullptr;
  StatementId statement = none;
};

// LOOP is an innermost For.
std::optional<Obstacle> vectorizer_obstacle(const Context &context, const Layout &layout,
                                            NodeId loop);

// Whether STATEMENT can be part of a loop over DIM that GCC vectorizes, dependences aside.
bool has_vector_form(const Context &context, StatementId statement, DimId dim);

// Whether the variable that UPDATE sets only gathers a result that may be regrouped, as an integer
// sum or a maximum does.
bool is_reduction(const Nest &nest, StatementId update);

// Whether statement ID is the one addition of a floating sum that may not be regrouped. GCC
// vectorizes the rest of its loop, and adds the lanes in their order.
bool is_sum_in_order(const Nest &nest, StatementId id);

// The dependences that the For LOOP carries between its own steps, within one copy of each group.
std::vector<const Dependence *> carried_by(const Context &context, const Layout &layout,
                                           NodeId loop);

} // namespace cleave
