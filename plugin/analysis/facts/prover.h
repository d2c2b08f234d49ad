// Answers questions about the integers and pointers of one function, from the branches that lead
// to a point, the arithmetic that defines each value, and invariants of the enclosing loops.
//
// The prover is sound but incomplete: no answer means only that no proof was found within the
// budget. It reads the IR and never writes it. refuter.h describes the search, and encoder.h how
// operations are read.
//
// GCC computes whatever cannot trap ahead of the test that guards it, so that a statement has run
// says nothing about its operands. Beside the rules in encoder.h, these keep proofs safe from that:
//
// - A PHI that PRE made need not equal an argument that does not fit, so it gets no loop invariant.
// - A library call keeps its guarantee whenever it returns, early or not.
// - GCC's range of a value is read only where the prover does not look through the value, and GCC
//   resets the range when it moves one.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/implicit.h"
#include "analysis/facts/invariants.h"
#include "analysis/facts/premises.h"
#include "analysis/facts/wording.h"
#include "gcc/options.h"
#include "math/solver.h"

namespace cleave {

namespace facts {
class Refuter;
} // namespace facts

enum class Prospect : std::uint8_t {
  None,     // Something in it is unconstrained, or GCC's value ranges know all there is to know.
  OneValue, // It is about one value, which a PHI or a test against constants restricts.
  Relation, // It, or a fact about it, relates several values.
};

enum class Effort : std::uint8_t {
  Quick, // A few cases, and no new loop invariants.
  Full,
};

// A prover caches what it learns, so ask every question before changing the function. A question is
// about the point just before a statement AT, and its values must be defined by then.
class Prover {
public:
  // Cheap: the work starts with the first question. FN must be the current function.
  explicit Prover(function *fn, const Premises &premises = {});
  Prover(const Prover &) = delete;
  Prover &operator=(const Prover &) = delete;
  ~Prover();

  // Whether the result of OPERATION fits its type. False for what Encoder::unbounded does not take.
  bool cannot_wrap(const Operation &operation, const gimple *at);

  // The outcome that COMPARISON, which AT makes, always has. Nothing if AT plainly cannot be
  // reached. If one outcome is EXPECTED, the other gets only a quick try.
  std::optional<bool> decide(const Comparison &comparison, const gimple *at, Effort effort,
                             std::optional<bool> expected);

  // The value that VALUE always has. Nothing if AT cannot be reached.
  std::optional<Integer> value_of(tree value, const gimple *at);

  bool always_passes(const ImplicitCheck &check);

  // Whether the branch or switch that ends the source of WAY never chooses it.
  bool is_never_taken(edge way, Effort effort);

  // A quick guess at whether `decide` might see more in COMPARISON than GCC does.
  Prospect prospect_of(const Comparison &comparison, const gimple *at);

  // The facts behind an earlier proof, in the user's terms, without any that it can do without.
  // Explaining warms the caches, so do it after the last question that affects the code.
  std::vector<facts::Wording> explain(const Comparison &proved, const gimple *at);
  std::vector<facts::Wording> explain(const ImplicitCheck &proved);
  std::vector<facts::Wording> explain_never_taken(edge way);
  // Whether INEQUALITY, which counts no trips, is proved on WAY. For remarks too.
  bool holds_on(const facts::Invariant &inequality, edge way);

  // Lets all further proofs that fail take at most STEPS together, which LIMIT names. Nearly all
  // fail in real code, so this is what bounds the time. A proof that succeeds has paid for itself.
  void budget_failures(unsigned long steps, Limit limit);
  unsigned long steps_left_for_failures() const { return failures_.remaining(); }
  bool is_exhausted() const;

  // Whether the limits allow a question at AT. If not, `limit_reached` says which forbids it.
  bool can_work_at(const gimple *at);

  // The argument that names the limit which cut the last question short, or null if none did.
  const char *limit_reached() const;

private:
  struct State;
  State &state();
  bool refutes(facts::Refuter &refuter, const facts::Formula &formula, Effort effort);

  function *function_;
  Premises premises_;
  std::unique_ptr<State> state_; // Null until the first question.
  Budget total_;
  Budget failures_;
  Limit failure_limit_ = Limit::ProverSteps;
};

} // namespace cleave
