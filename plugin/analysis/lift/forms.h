// Integers and pointers as polynomials over loop counters and inputs.
//
// Arithmetic that wraps gives a form that is right modulo 2^precision. That is enough until the
// value is widened or compared, and only then does the form come to need "this does not wrap". A
// need costs nothing until a bound or an address is built on its form.
#pragma once

#include "analysis/lift/invariants.h"
#include "analysis/lift/lifted.h"

namespace cleave {

struct Need {
  Polynomial value; // Lies between these whenever `block` runs,
  Integer least, most;
  basic_block block = nullptr;
  gimple *load = nullptr; // or else: this load is done once, by the guard.
};

using Needs = std::set<unsigned>;

struct Form {
  Polynomial value;
  tree base = NULL_TREE; // For a pointer: `value` counts bytes from this pointer or declaration.
  bool exact = true;     // If not, equal only modulo 2^precision.
  Needs needs;
};

using MaybeForm = std::optional<Form>;

class Forms {
public:
  Forms(Lifted &lifted, Invariants &invariants) : lifted_(lifted), invariants_(invariants) {}

  // The form of EXPRESSION, which is evaluated in BLOCK.
  MaybeForm of(tree expression, basic_block block);
  MaybeForm exact(tree expression, basic_block block);
  // The address of REFERENCE.
  MaybeForm address(tree reference, basic_block block);
  // A less B, exactly: two integers or two pointers.
  MaybeForm difference(tree a, tree b, basic_block block);
  // What VALUE, defined in LOOP, is in that loop's last iteration.
  MaybeForm at_exit(tree value, LoopId loop);
  // The value of PHI, in a loop's header, if it steps evenly. Never exact.
  MaybeForm induction(gphi *phi);
  // By how much PHI changes in an iteration, if that is the same in each.
  MaybeForm step(gphi *phi);

  // From now on LOOP's upper bound is in the model.
  void close(LoopId loop) { closed_ |= only(loop); }
  const Need &need(unsigned id) const { return needs_[id]; }
  // What it takes to have VALUE, an invariant, in the guard.
  Needs needs_of(tree value);

private:
  MaybeForm of_name(tree name);
  MaybeForm of_phi(gphi *phi);
  MaybeForm with_unit_stride(gphi *phi);
  MaybeForm previous_value(gphi *phi);
  MaybeForm of_operation(tree_code code, tree type, tree first, tree second, basic_block block);
  MaybeForm of_arithmetic(tree_code code, tree type, tree first, tree second, basic_block block);
  MaybeForm of_conversion(tree type, tree operand, basic_block block);
  MaybeForm of_exact_division(tree dividend, tree divisor, basic_block block);
  MaybeForm as_input(tree name);
  Variable input(const Input &value, tree type);
  unsigned need_within(const Polynomial &value, const Integer &least, const Integer &most,
                       basic_block block);
  void make_exact(Form &form, tree type, basic_block block);

  Lifted &lifted_;
  Invariants &invariants_;
  std::map<unsigned, MaybeForm> known_; // By SSA version.
  std::vector<Need> needs_;
  LoopSet closed_ = 0;
  unsigned depth_ = 0; // Of the recursion through definitions.
};

// How many iterations PHI lags behind a counter of its loop, as `last` does after `last = i`.
std::optional<unsigned> trailing_distance(gphi *phi);

Integer integer_of(const_tree constant);
Integer least_of(tree type);
Integer most_of(tree type);

} // namespace cleave
