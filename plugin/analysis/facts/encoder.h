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
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/names.h"
#include "analysis/facts/problem.h"

namespace cleave::facts {

class Encoder {
public:
  explicit Encoder(Names &names) : names_(names) {}

  struct Mark {
    Problem::Mark problem;
    std::size_t values, leaves;
  };
  Mark mark() const { return {problem_.mark(), values_.size(), leaves_.size()}; }
  void roll_back(const Mark &mark);

  // The arguments below must satisfy is_tracked.

  // VALUE as read in its own type.
  Value exact(tree value);
  // LHS CODE RHS.
  Formula compare(tree_code code, tree lhs, tree rhs);
  // The condition under which the statement that ends the source of WAY takes it. For a large
  // switch it is only a consequence of that condition, so it must not be negated.
  Formula taken(edge way);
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

  const Encoded *find(const void *key) const;
  Encoded remember(const void *key, Encoded encoded);
  Encoded encode(tree value);
  Encoded encode_leaf(tree name);
  Encoded encode_address(tree address);
  Encoded encode_definition(const gassign *assign);
  Encoded encode_ring_operation(const gassign *assign);
  Encoded encode_conversion(const gassign *assign);
  Encoded encode_division(const gassign *assign);
  Encoded encode_bitwise(const gassign *assign);
  Encoded encode_checked(const gassign *assign, const gcall *call);
  Value shift_right(const Value &value, tree count);
  Value modular(tree value);
  Value wrapped(const Value &value, const_tree type);
  Value indicator(const Formula &condition);
  Formula nonzero(tree value);
  Formula switch_takes(const gswitch *choice, edge way);

  Names &names_;
  Problem problem_;
  // Keyed by SSA name, by declaration for its address, and by loop header for its trips.
  std::vector<std::pair<const void *, Encoded>> values_;
  std::vector<unsigned> leaves_;
};

} // namespace cleave::facts
