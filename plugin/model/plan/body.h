// One innermost loop of a schedule, and whether GCC's vectorizer can take it.
#pragma once

#include "model/plan/context.h"

namespace cleave {

struct Body {
  // The loop is node DEPTH in the paths of the leaves from FIRST on.
  Body(const Context &context, const Storage &storage, unsigned first, std::size_t depth);

  const Context &context;
  const Storage &storage;
  unsigned first, end; // Its leaves.
  std::size_t depth;
  LoopId loop;
  bool unrolled = false;                   // Whether it holds copies of an unrolled loop.
  std::vector<unsigned> leaf_of;           // By statement; none for those outside.
  std::vector<const Dependence *> carried; // The dependences that the loop carries.

  const Statement &statement(unsigned leaf) const {
    return context.nest.statements[storage.leaves[leaf].statement()];
  }
  LoopSet varies(unsigned leaf) const { return context.varies[storage.leaves[leaf].statement()]; }
  // How many distinct copies of something that varies with LOOPS the unrolling around LEAF makes.
  double copies(unsigned leaf, LoopSet loops) const;
};

// What keeps a loop scalar: a dependence, or else a statement.
struct Obstacle {
  const Dependence *dependence = nullptr;
  StatementId statement = none;
};

std::optional<Obstacle> vector_obstacle(const Body &body);

// Whether STATEMENT can be part of a vector loop over LOOP, dependences aside.
bool has_vector_form(const Nest &nest, const Statement &statement, LoopId loop);

// Whether the variable that UPDATE sets only gathers a result that may be regrouped, as an integer
// sum or a maximum does.
bool is_reduction(const Nest &nest, StatementId update);

} // namespace cleave
