// Answers questions about the integers and pointers of one function, from the branches that lead
// to a point, the arithmetic that defines each value, and invariants of the enclosing loops.
//
// The prover is sound but incomplete: no answer means only that no proof was found within the
// budget. It reads the IR and never writes it. docs/fold.md describes the method.
#pragma once

#include "gcc/gcc.h"

#include "gcc/options.h"
#include "math/solver.h"

namespace cleave {

namespace facts {
class Formula;
class Search;
} // namespace facts

// LHS CODE RHS, where both sides are GIMPLE values.
struct Comparison {
  tree_code code;
  tree lhs;
  tree rhs;
};

enum class Promise : std::uint8_t {
  None,     // Something in it is unconstrained, or GCC's value ranges know all there is to know.
  Slight,   // It is about one value, which a PHI or a test against constants restricts.
  Relation, // It, or a fact about it, relates several values.
};

enum class Effort : std::uint8_t {
  Quick, // A few cases, and no new loop invariants.
  Full,
};

// A prover caches what it learns, so ask every question before changing the function. Each value
// in a question must be defined in, or in a dominator of, the block that the question is about.
class Prover {
public:
  // Cheap: the work starts with the first question. FN must be the current function.
  explicit Prover(function *fn);
  Prover(const Prover &) = delete;
  Prover &operator=(const Prover &) = delete;
  ~Prover();

  // Whether, whenever AT runs, the result of OPERATION equals the same operation done on unbounded
  // integers. OPERATION is a conversion, a negation, a sum, a difference, a product or a left shift
  // by a constant; for anything else the answer is false. Operands are read in their own types,
  // except that a constant added to an unsigned value is read as signed, since that is how GIMPLE
  // spells `u - 1`.
  bool cannot_wrap(const gassign *operation, const gimple *at);

  // The outcome that COMPARISON always has in BLOCK. Nothing if BLOCK plainly cannot be reached. If
  // one outcome is EXPECTED, the other gets only a quick try.
  std::optional<bool> decide(const Comparison &comparison, basic_block block, Effort effort,
                             std::optional<bool> expected);

  // The value that VALUE always has in BLOCK. Nothing if BLOCK cannot be reached.
  std::optional<Integer> value_of(tree value, basic_block block);

  // Whether the branch or switch that ends the source of WAY never chooses it.
  bool is_never_taken(edge way, Effort effort);

  // A quick guess at whether `decide` might see more in COMPARISON than GCC does.
  Promise promise_of(const Comparison &comparison, basic_block block);

  // The facts behind an earlier proof, in the user's terms, without any that it can do without.
  // Explaining warms the caches, so do it after the last question that affects the code.
  std::vector<std::string> explain(const Comparison &proved, basic_block block);
  std::vector<std::string> explain_never_taken(edge way);

  // Lets all further proofs that fail take at most STEPS together, which LIMIT names. Nearly all
  // fail in real code, so this is what bounds the time. A proof that succeeds has paid for itself.
  void ration(unsigned long steps, Limit limit);
  bool is_exhausted() const;

  // Whether the limits allow a question about BLOCK. If not, `limit_reached` says which forbids it.
  bool can_work_in(basic_block block);

  // The argument that names the limit which cut the last question short, or null if none did.
  const char *limit_reached() const;

private:
  struct State;
  State &state();
  bool refutes(facts::Search &search, const facts::Formula &formula, Effort effort);

  function *function_;
  std::unique_ptr<State> state_; // Null until the first question.
  Budget total_;
  Budget ration_;
  Limit ration_limit_ = Limit::ProverSteps;
};

} // namespace cleave
