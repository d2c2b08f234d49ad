// Which SSA names the prover looks through, and which unknowns each one is computed from.
//
// A name whose definition is not looked through is a leaf: a parameter, a load, a call, a PHI, or
// the root of too large an expression. Two conditions can bear on each other only through leaves.
// The result of a string function is a leaf that also counts the leaves of its arguments, and a
// repeated load one that counts those of the earlier value.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/problem.h"
#include "analysis/operation.h"
#include "gcc/integers.h"

namespace cleave {

// LHS CODE RHS.
struct Comparison {
  tree_code code;
  tree lhs;
  tree rhs;
};

} // namespace cleave

namespace cleave::facts {

// Whether VALUE is an integer or a pointer that the prover can reason about.
bool is_tracked(const_tree value);
// Whether NAME has been given no value, so that each use of it may see a different one.
bool is_undefined(const_tree name);
// Every value that the bits of TYPE can hold.
Range range_of_type(const_tree type);

// Whether VALUE is a boolean, which combines conditions rather than relating numbers.
bool is_logic(const_tree value);

// The assignment or the PHI that defines VALUE, or null.
gassign *assignment_of(const_tree value);
gphi *phi_of(const_tree value);

// Whether NAME is a PHI that partial redundancy elimination (PRE) has made.
bool is_made_by_pre(const_tree name);
// Whether NAME is a PHI that may hold the result of an overflow. PRE computes
// the i + 1 of `if (i == INT_MAX) leave(); use(i + 1);` ahead of the test.
bool is_speculative_phi(const_tree name);

// The pointer that ADDRESS, an ADDR_EXPR, is a constant number of bytes from: an SSA name or a
// declaration. Null if there is none.
tree address_base(tree address, Integer &offset);

// A small set of leaves, as SSA versions. Once it is full, further ones are dropped.
class Leaves {
public:
  void insert(unsigned version);
  void insert(const Leaves &other);
  bool contains(unsigned version) const { return std::find(begin(), end(), version) != end(); }
  bool intersects(const Leaves &other) const;
  std::size_t size() const { return size_; }
  const unsigned *begin() const { return versions_.data(); }
  const unsigned *end() const { return versions_.data() + size_; }

private:
  std::array<unsigned, 15> versions_{};
  unsigned size_ = 0;
};

// What a value is computed from.
struct Expression {
  Leaves leaves;
  unsigned operations = 0;     // Counted as in a tree. Zero for a leaf or a constant.
  bool repeats_a_leaf = false; // As in x - (x & 7).

  void include(const Expression &operand);
};

// Needs dominators.
class Names {
public:
  Expression expression_of(tree value);
  // The operation that gives VALUE if the prover looks through it, or null.
  const Operation *operation_of(tree value);

private:
  struct Entry {
    Expression expression;
    std::optional<Operation> operation;
  };

  const Entry *find(const_tree name) const;
  const Entry &entry_of(tree value);
  void analyse(tree root);

  std::deque<Entry> entries_;
  std::vector<const Entry *> by_version_;
  std::map<tree, Entry> of_expressions_; // Those of assumptions. It is only searched.
};

} // namespace cleave::facts
