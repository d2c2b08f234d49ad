// What one attempt has decided to do. Each entry is true of the function as it stood, so any
// subset of them may be carried out.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "passes/fold/kept.h"
#include "passes/fold/queries.h"

namespace cleave::fold_pass {

// Each entry names the prover that decided it, which a remark asks for the reasons.

// A branch, or an assignment of a comparison, that always has one outcome.
struct DecidedTest {
  gimple *statement;
  bool outcome;
  Prover *prover;
};

struct DeadCase {
  edge way;
  Prover *prover;
};

struct DeadCheck {
  ImplicitCheck check;
  Prover *prover;
};

// For a remark.
struct Reason {
  const char *id;
  const char *text;
};

struct Answer {
  Query query;
  tree value;    // Null for the answer 0.
  Reason reason; // For the answer 0, why.
};

struct Plan {
  std::vector<DecidedTest> tests;
  std::vector<DeadCase> dead_cases; // Each switch keeps at least one edge.
  std::vector<DeadCheck> dead_checks;
  std::vector<Answer> answers;
  std::vector<KeptCheck> kept; // Only for remarks.
};

// Carries out PLAN, with a remark for each change. PROVER has answered the queries. No prover
// is of any use afterwards. Returns whether anything changed.
bool carry_out(Plan plan, Prover &prover);

} // namespace cleave::fold_pass
