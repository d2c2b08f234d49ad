// Keeps the removal of a test from drawing a new warning or error.
//
// GCC cannot see why a test always holds, so it may need the test itself:
//
//   if (len <= cap) x = get();  ...  if (len <= cap) use(x);       x is set where it is used
//   if (n < 100) sprintf(two_digits, "%u", n);                     the text fits
//   if (n == 3) asm("" : : "i"(n));                                the operand is a literal
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/names.h"

namespace cleave::fold_pass {

// The statements of a function whose diagnostics depend on what GCC knows of an operand.
class RangeReaders {
public:
  // Needs dominators.
  explicit RangeReaders(function *fn);

  // One that may rely on TEST, which is a branch, a switch or a comparison. Null if there is none.
  const gimple *relying_on(gimple *test);

private:
  struct Reader {
    const gimple *statement;
    facts::Leaves leaves;
    bool needs_literal; // Otherwise it needs a range.
  };

  facts::Names names_;
  std::vector<Reader> readers_;
};

// Turns off the warnings about uninitialized use for the variables of FN that are merged or read
// below the end of one of BLOCKS, whose branches are about to go. Needs dominators.
void silence_guarded_variables(function *fn, const std::vector<basic_block> &blocks);

} // namespace cleave::fold_pass
