// Translates GIMPLE values and conditions into a problem's variables and formulas.
//
// Wrapping arithmetic is exact. A chain of sums and products is kept as one form that is right
// modulo 2^precision, and is wrapped only where its real value is needed:
//
//   unsigned t = cap - off;  if (len > t)      len > cap - off - 2^32*k,
//                                              0 <= cap - off - 2^32*k < 2^32,  -1 <= k <= 0
//
// Signed and pointer arithmetic that may not overflow is read as unbounded, but its result is not
// assumed to fit. GCC may evaluate the a + 1 of `a != INT_MAX && a + 1 > b` unconditionally, and
// taking it to fit would prove the first test true.
//
// For the same reason no operation restricts its operands. GCC may run it where the program does
// not: loop-invariant motion, PRE, phiopt, ifcombine and if-conversion all move whatever cannot
// trap. That an exact division leaves no remainder is learnt only from a test of the quotient, in
// `evaluated`. `make check-encodings` holds each encoding to this, and to bit-vector arithmetic.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/implicit.h"
#include "analysis/facts/library.h"
#include "analysis/facts/names.h"
#include "analysis/facts/premises.h"
#include "analysis/facts/problem.h"
#include "analysis/facts/reloads.h"

namespace cleave::facts {

// Whether VALUE is one that TYPE can hold.
Formula fits(const Value &value, const_tree type);

class Encoder {
public:
  Encoder(Names &names, const Premises &premises) : names_(names), premises_(premises) {}

  struct Mark {
    Problem::Mark problem;
    std::size_t values, lengths, leaves;
  };
  Mark mark() const { return {problem_.mark(), values_.size(), lengths_.size(), leaves_.size()}; }
  void roll_back(const Mark &mark);

  // The arguments below must satisfy is_tracked, or be computed from such values.

  // VALUE as read in its own type.
  Value exact(tree value);
  // The result of OPERATION before any wrapping, if it is a conversion, a sum, a product or an
  // absolute value.
  std::optional<Value> unbounded(const Operation &operation);
  Formula compare(const Comparison &comparison);
  // What holds wherever the program evaluates the operands of COMPARISON.
  Formula evaluated(const Comparison &comparison);
  // A consequence of WAY being taken by the statement that ends its source. It must not be negated.
  Formula taken(edge way);
  // The condition under which CHECK does not fire.
  Formula passes(const ImplicitCheck &check);
  // How often the loop at HEADER has gone round since it was last entered.
  Value trips(basic_block header);

  // The SSA versions of the leaves that have been given variables, oldest first.
  const std::vector<unsigned> &leaves() const { return leaves_; }
  Problem &problem() { return problem_; }
  const Problem &problem() const { return problem_; }

private:
  struct Encoded {
    Value value;
    bool is_exact; // Otherwise it is right only modulo 2^precision.
  };

  // The length of STRING in the state of memory that the virtual operand MEMORY names.
  struct Length {
    tree string;
    tree memory;
    Value value;
  };

  const Encoded *find(const void *key) const;
  Encoded remember(const void *key, Encoded encoded);
  Encoded encode(tree value);
  Value encode_leaf(tree name);
  Value recorded_value(tree name);
  Encoded encode_address(tree address);
  Encoded encode_operation(const Operation &operation);
  Encoded encode_ring_operation(const Operation &operation);
  Encoded encode_conversion(const Operation &operation);
  Encoded encode_division(const Operation &operation);
  Encoded encode_bitwise(const Operation &operation);
  void require_guarantee(const Guarantee &guarantee, const Value &result, tree memory);
  void require_reload(const Reload &reload, const Value &result);
  Value length_of(tree string, tree memory);
  Value specified_if(const Formula &condition, const Value &value, const_tree type);
  bool cannot_overflow(const Operation &operation) const;
  Formula evaluated(tree value);
  Value shift_right(const Value &value, tree count);
  Value modular(tree value);
  Value signed_value(tree value);
  Value wrapped(const Value &value, const_tree type);
  Value indicator(const Formula &condition);
  Formula nonzero(tree value);
  Formula switch_takes(const gswitch *choice, edge way);

  Names &names_;
  Premises premises_;
  Problem problem_;
  // Keyed by SSA name, by declaration for its address, and by loop header for its trips.
  std::vector<std::pair<const void *, Encoded>> values_;
  std::vector<Length> lengths_;
  std::vector<unsigned> leaves_;
};

} // namespace cleave::facts
