// Integers and pointers as polynomials over loop counters and inputs.
//
// Arithmetic that wraps gives a form that is right modulo 2^precision. That is enough until the
// value is widened or compared, and only then does the form come to need "this does not wrap". A
// need costs nothing until a bound or an address is built on its form.
//
// The class is defined in five files: forms.cc for arithmetic, and forms_counters.cc,
// forms_choices.cc, forms_memory.cc and forms_prefix.cc for what loops, branches, loads and
// prefixes give.
#pragma once

#include "analysis/lift/cursors.h"
#include "analysis/lift/symbols.h"
#include "analysis/operation.h"

namespace cleave {

struct Need {
  enum class Kind {
    Range,       // `value` lies between `least` and `most` whenever `block` runs.
    ProvedRange, // The same, but it is a guess, which is not worth a term of the guard.
    Preload,     // `load` is done once, by the guard.
    // The guard can read all that `load` does when `block` runs, which is at `value` from `base`,
    // to find the rows or the extremes for `subject`.
    Scan,
  };
  Kind kind = Kind::Range;
  Polynomial value;
  Integer least, most;
  basic_block block = nullptr;
  gimple *load = nullptr;
  tree base = NULL_TREE;
  std::optional<Variable> subject;
};

using Needs = std::set<unsigned>;

struct Form {
  Polynomial value;
  tree base = NULL_TREE; // For a pointer: `value` counts bytes from this pointer or declaration.
  bool exact = true;     // If not, equal only modulo 2^precision.
  Needs needs;

  void add_needs(const Form &other) { needs.insert(other.needs.begin(), other.needs.end()); }
};

using MaybeForm = std::optional<Form>;

// `form` >= 0, or with `unequal`, `form` != 0.
struct SignTest {
  Form form;
  bool unequal = false;
};

class Forms {
public:
  Forms(const Region &region, const Cursors &cursors, Invariants &invariants, Symbols &symbols)
      : region_(region), cursors_(cursors), invariants_(invariants), symbols_(symbols),
        nest_(symbols.nest()) {}

  // The form of EXPRESSION, which is evaluated in BLOCK.
  MaybeForm of(tree expression, basic_block block);
  MaybeForm exact(tree expression, basic_block block);
  // The address of REFERENCE.
  MaybeForm address(tree reference, basic_block block);
  // POINTER as an unsigned integer, exactly.
  MaybeForm as_integer(tree pointer, basic_block block);
  // A less B, exactly: two integers or two pointers.
  MaybeForm difference(tree a, tree b, basic_block block);
  // A CODE B, where CODE is not equality.
  std::optional<SignTest> compare(tree_code code, tree a, tree b, basic_block block);
  // The result of OPERATION, a sum or a product, which needs that it does not overflow.
  MaybeForm without_overflow(const Operation &operation, basic_block block);
  // The exact FORM modulo DIVISOR, if that is invariant.
  MaybeForm remainder(Form form, const Integer &divisor);
  // Makes FORM exact by needing that it is a value of TYPE.
  void make_exact(Form &form, tree type, basic_block block);

  // What FORM, from LOOP, is in that loop's last iteration.
  MaybeForm at_exit(MaybeForm form, LoopId loop) const;
  // The value of PHI, in a loop's header, if it steps evenly. Never exact.
  MaybeForm induction(gphi *phi);
  // By how much PHI changes in an iteration, if that is the same in each.
  MaybeForm step(gphi *phi);
  // The value that ACCESS loads from CURSOR or stores to it. Never exact.
  MaybeForm of_cursor(const Cursor &cursor, gimple *access);

  // LOOP's counter begins at FIRST, or ends at LAST. Either may be piecewise.
  void open(LoopId loop, const Polynomial &first) { firsts_[loop] = first; }
  void close(LoopId loop, const Polynomial &last) { lasts_[loop] = last; }
  const Polynomial &first_of(LoopId loop) const { return firsts_.at(loop); }
  const Polynomial &last_of(LoopId loop) const { return lasts_.at(loop); }

  const Need &need(unsigned id) const { return needs_[id]; }
  unsigned need_for(const Need &need);
  // What it takes to have VALUE, an invariant, in the guard.
  Needs needs_of(tree value);
  // Whether FORM is over counters and inputs alone, from a base that does not change.
  bool is_plain(const Form &form) const {
    return nest_.is_plain(form.value) && !symbols_.table_at(form.base);
  }

private:
  MaybeForm of_name(tree name);
  MaybeForm of_definition(tree name);
  MaybeForm of_operation(const Operation &operation, basic_block block);
  MaybeForm of_arithmetic(const Operation &operation, basic_block block, bool exactly);
  MaybeForm of_conversion(const Operation &operation, basic_block block);
  MaybeForm of_division(const Operation &operation, basic_block block);
  MaybeForm as_input(tree name);
  void relate_input(tree name, const Polynomial &input);
  unsigned need_within(const Polynomial &value, const Integer &least, const Integer &most,
                       basic_block block, Need::Kind kind = Need::Kind::Range);

  MaybeForm of_phi(gphi *phi);
  MaybeForm previous_value(gphi *phi);

  MaybeForm with_unit_stride(gphi *phi);
  MaybeForm of_extreme(const Operation &operation, basic_block block);
  MaybeForm of_join(gphi *phi, basic_block top, const std::vector<edge> &arriving);
  std::optional<SignTest> choosing_row(tree_code code, tree a, tree b, basic_block block);
  MaybeForm choose(const std::optional<SignTest> &test, MaybeForm chosen, const MaybeForm &other);

  std::optional<Integer> step_in_prefix(gphi *phi) const;
  // What NAME is in the first iteration of the model, as an input.
  MaybeForm at_start(tree name);
  MaybeForm of_ring(const Ring &ring);
  MaybeForm as_rehearsed(tree name);

  MaybeForm array_address(gimple *load);
  MaybeForm as_row(gimple *load);
  MaybeForm as_element(tree name);
  bool find_array_loads(tree value, std::vector<gimple *> &loads, std::vector<tree> &invariants,
                        unsigned &budget);

  const Region &region_;
  const Cursors &cursors_;
  Invariants &invariants_;
  Symbols &symbols_;
  const Nest &nest_;
  std::map<unsigned, MaybeForm> known_; // By SSA version.
  std::vector<Need> needs_;
  std::map<LoopId, Polynomial> firsts_, lasts_;
  unsigned depth_ = 0; // Of the recursion through definitions.
};

// Whether TYPE is an integer that can have a form.
inline bool is_integer(tree type) { return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64; }
// VALUE with each coefficient as near to zero as it can be modulo 2^BITS.
Polynomial reduced(const Polynomial &value, unsigned bits);

} // namespace cleave
