// A nest's model together with the GIMPLE behind it, which is all that the code generator needs.
#pragma once

#include "analysis/lift/region.h"
#include "model/guard/assumptions.h"

namespace cleave {

// How to make the value of a statement of the model.
struct Source {
  // A statement to copy, with the model's operands in place of `names`. For a store the value
  // comes first and is not among them.
  gimple *stmt = nullptr;
  std::vector<tree> names;
  bool speculative = false;    // The copy runs where the original may not, so it must not overflow.
  tree_code code = ERROR_MARK; // Without `stmt`: the operation to apply to the operands.
  // An Invariant's value, the name that an Output stands for, or a pointer Index's base.
  tree value = NULL_TREE;
  gphi *starts = nullptr; // An Invariant that is whatever this PHI receives from its preheader.
  location_t location = UNKNOWN_LOCATION;
};

// A run-time integer: `value`, less `minus` if that is not null, in which case both are pointers.
struct Input {
  tree value = NULL_TREE;
  tree minus = NULL_TREE;
};

struct Lifted {
  Lifted(class loop *root, SolverLimit::Steps solver_steps)
      : solver(solver_steps), assumptions(nest, solver) {
    region.root = root;
  }
  Lifted(const Lifted &) = delete;
  Lifted &operator=(const Lifted &) = delete;

  Region region;
  Nest nest;
  SolverLimit solver; // For every question about the nest.
  Assumptions assumptions;
  std::vector<Source> sources; // By Statement::source.
  std::vector<tree> types;     // By Statement::type.
  std::vector<tree> objects;   // By Access::object: a pointer, or a declaration.
  std::map<Variable, Input> inputs;
  std::vector<edge> branches; // By GuardTerm::subject: the edge that must be taken.
  unsigned peeled = 0;        // Iterations that must have run before the model's first.
};

} // namespace cleave
