// The places in a function that the prover might settle, sorted by how much that is worth.
#pragma once

#include "gcc/gcc.h"

#include "passes/fold/queries.h"

namespace cleave::fold_pass {

// A test is a branch, a switch, or an assignment of a comparison.
struct Sites {
  std::vector<Query> queries;
  // Tests that guard a call which is cold, does not return or takes only constants. Programmers
  // expect these never to fire, so many can be proved dead.
  std::vector<gimple *> checks;
  // The other tests, which can nearly always go either way.
  std::vector<gimple *> branches;
  unsigned long statements = 0; // In the whole function.
};

Sites find_sites(function *fn);

// Whether BLOCK is just a __builtin_unreachable. A branch to it states a fact, so it is kept.
bool is_assumption(basic_block block);

} // namespace cleave::fold_pass
