// Computes a nest's invariants ahead of it, and polynomials over them.
#pragma once

#include "analysis/lift/lifted.h"
#include "emit/builder.h"
#include "gcc/integers.h"

namespace cleave {

class Inputs {
public:
  Inputs(const Lifted &lifted, Builder &builder) : lifted_(lifted), builder_(builder) {}

  // From now on invariants are computed in BLOCK rather than where the builder stands.
  void settle_in(basic_block block) { home_ = block; }

  // With OPAQUE, from now on polynomials and addresses use copies of the inputs that later passes
  // cannot see through. The guard and the original loop then share no long-lived register with the
  // new loops, and the saving of registers that those need can be kept off the path of short runs.
  void detach(bool opaque);
  // The same for a guard with loops, whose copies must be made ahead of those: here. What the guard
  // computes itself gets none.
  void detach_here();
  tree detached(tree value);

  // What VALUE is when the nest begins, repeating statements of the nest as needed.
  tree at_entry(tree value);
  // The address that BASE, a pointer or a declaration, stands for.
  tree address_of(tree base);

  // From now on, BUFFER of Lifted::buffers is at ADDRESS.
  void place(tree buffer, tree address) { known_[buffer] = address; }

  // POLYNOMIAL in TYPE. COUNTER gives the value of a loop's counter in that type.
  tree evaluate(const Polynomial &polynomial, tree type,
                const std::function<tree(const Symbol &)> &counter = {});
  // The run-time value of input VARIABLE, in a type that holds it.
  tree symbol(Variable variable);
  // The least or the greatest of VALUES, as CODE says, in the wide type.
  tree extreme(tree_code code, const std::vector<Polynomial> &values);
  // The table for whose rows BASE stands, or null; and the array of its pointers.
  const RowTable *table_at(tree base) const;
  tree pointers_of(const RowTable &table) const { return lifted_.objects[table.pointers]; }
  // Loads the pointer to a row of TABLE from PLACE.
  tree row_pointer(const RowTable &table, tree place);
  // The signed type in which the guard computes.
  tree wide_type() const;

private:
  tree moved(tree value);
  tree detached_symbol(Variable variable);
  tree compute(Variable variable);
  tree quotient(const Symbol &derived);
  tree quotient_by_variable(const Symbol &input);
  void run_scan(const Scan &scan);
  tree scanned_value(const Scan &scan, tree value, tree place, std::map<tree, tree> &known);
  tree load_like(gimple *load, tree place, const Integer &offset);
  template <typename Make> tree at_home(Make make) {
    return home_ ? builder_.within(home_, make) : make();
  }

  const Lifted &lifted_;
  Builder &builder_;
  basic_block home_ = nullptr;
  std::map<tree, tree> known_; // By name or declaration.
  std::map<Variable, tree> symbols_;
  tree zero_ = NULL_TREE; // An opaque one, once it is needed.
  bool opaque_ = false;
  basic_block copier_ = nullptr;              // Where detach_here was called.
  int first_block_ = builder_.block()->index; // Later blocks are the guard's.
  std::map<tree, tree> copies_;               // The opaque ones, by original.
};

// A copy of STMT, not yet in any block, that reads VALUES in place of NAMES and defines a new name.
gimple *copy_with(gimple *stmt, const std::vector<tree> &names, const std::vector<tree> &values);

// Appends COPY, an assignment that the original may never have run with these operands, in a form
// that cannot overflow. Returns its value.
tree append_speculatively(Builder &builder, gimple *copy);

// Appends such a copy of STMT, which reads what VALUE_OF gives for each name. Returns its value.
tree repeat(Builder &builder, gimple *stmt, const std::function<tree(tree)> &value_of);

} // namespace cleave
