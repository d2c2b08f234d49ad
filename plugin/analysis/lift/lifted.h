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
  // A Call that is this loop, with the model's operands in place of `names`; or with
  // `follows_loop`, one that comes after it and gives what it leaves for `result`, if anything.
  const OpaqueLoop *opaque = nullptr;
  bool follows_loop = false;
  gphi *result = nullptr;
  location_t location = UNKNOWN_LOCATION;
};

// How the guard finds the extremes of an Element: it computes `value` for each place in an array.
struct Scan {
  tree value = NULL_TREE;
  ObjectId object = none;
  Integer step; // Bytes from one place to the next.
  // The loads that `value` comes from, and how many bytes past the place each reads.
  std::vector<std::pair<gimple *, Integer>> loads;
  std::vector<tree> invariants; // The other names that it comes from.
  Variable least = 0, greatest = 0;
};

// A value of the root's own blocks whose extremes a rehearsal finds. For a pointer, those are of
// its distance from `origin`.
struct Watched {
  tree value = NULL_TREE, origin = NULL_TREE;
  Variable element = 0, least = 0, greatest = 0;
};

// See rehearsal.h.
struct Rehearsal {
  std::set<gimple *> slice;
  std::vector<Watched> watched;
};

// A run-time integer: `value`, which is an address if it is a pointer or a declaration, less the
// address `minus` if that is not null.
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
  // By Access::object: a pointer or a declaration; for a RowTable, the pointer to one of its rows.
  std::vector<tree> objects;
  std::vector<tree> buffers; // Those that stand for scratch arrays, and are still to be allocated.
  std::map<Variable, Input> inputs;
  std::vector<Scan> scans;
  std::optional<Variable> prefix_count; // The iterations of the root, if the model is a prefix.
  Rehearsal rehearsal;
  std::vector<edge> branches;           // By GuardTerm::subject: the edge that must be taken.
  std::vector<Event> removed_checks;    // All of the region's, unless some are kept.
  std::vector<tree> names_from_between; // See sequels.h.
  unsigned peeled = 0;                  // Iterations that must have run before the model's first.
  unsigned cursors = 0; // Counters that the source keeps in memory, and the model does not.
};

} // namespace cleave
