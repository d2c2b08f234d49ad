// The places in a function that the prover might settle, sorted by how much that is worth.
//
// Each kind has its own budget for failed proofs (attempt.cc). Queries and checks get full effort.
// Guards get it in the first attempt only, and share max-branch-steps with the branches, which get
// a quick try. Guards and branches are tried only if they relate several values.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "passes/fold/queries.h"

namespace cleave::fold_pass {

struct Test {
  // A branch, a switch, or an assignment of a comparison.
  gimple *statement;
  // The outcome of the comparison when nothing goes wrong, if one stands out.
  std::optional<bool> expected;
  // Whether the other outcome leads to a call that is cold or does not return.
  bool guards_failure = false;
};

struct Sites {
  std::vector<Query> queries;
  // Tests that guard a call which is cold, does not return or takes only constants. Programmers
  // expect these never to fire, so many can be proved dead.
  std::vector<Test> checks;
  // Tests that may be checks in another form: they lead straight to the return of a constant, which
  // is often an error code, or ask which of two variables is greater.
  std::vector<Test> guards;
  // The other tests, which can nearly always go either way.
  std::vector<Test> branches;
  // Tests of the flag of __builtin_add_overflow or its kin, whatever they guard.
  std::vector<Test> overflow_tests;
  std::vector<ImplicitCheck> implicit_checks;
  std::vector<gimple *> size_notes;
  unsigned long statements = 0; // In the whole function.
};

Sites find_sites(function *fn);

// Whether BLOCK ends in a call that is cold or does not return.
bool is_failure(basic_block block);

// Whether TEST asks for the flag of __builtin_add_overflow or its kin.
bool tests_overflow(const gimple *test);

// What TEST compares. It must not be a switch.
Comparison comparison_in(const gimple *test);

} // namespace cleave::fold_pass
