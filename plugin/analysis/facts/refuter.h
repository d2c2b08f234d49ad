// Shows that a formula cannot hold at one point of a function.
//
// The search starts from the formula alone and draws in the facts that share a leaf with what it
// has. It then looks for a witness to the linear constraints:
//
// 1. If there is none, the solver is asked, and only its Empty closes the case.
// 2. If the witness violates a disjunction, each alternative must be refuted.
// 3. If it ignores a join, each edge into the join must be refuted, with the facts of that edge.
// 4. If it ignores a loop, the loop's invariants are proved and added.
// 5. Otherwise the witness satisfies all that is known, and the search gives up at once.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/context.h"
#include "analysis/facts/encoder.h"
#include "analysis/facts/induction.h"
#include "gcc/options.h"
#include "math/solver.h"

namespace cleave::facts {

// What the searches in one function share.
struct Knowledge {
  Knowledge(function *fn, const Premises &premises)
      : premises(premises), context(fn, names, premises), induction(*this) {}

  Premises premises;
  Names names;
  Context context;
  Induction induction;
  // For the current question, including the proofs of invariants that it starts.
  Budget budget{0};
  bool may_induct = true;
  std::optional<Limit> limit_reached;
};

// Something that a proof drew in: a branch, a statement that has run, or one invariant of a loop.
struct Reason {
  const Fact *fact;
  std::size_t invariant; // An index into the loop's invariants, and otherwise 0.

  friend bool operator==(const Reason &a, const Reason &b) {
    return a.fact == b.fact && a.invariant == b.invariant;
  }
};

class Refuter {
public:
  // FACTS is the chain that holds at the point. The search does without the reasons in IGNORED.
  Refuter(Knowledge &knowledge, const Fact *facts, std::vector<Reason> ignored = {});

  // Formulas for `refutes` must be built with this.
  Encoder &encoder() { return encoder_; }
  // Gives up after MOST_STEPS, not counting the proofs of invariants, if no limit comes first.
  bool refutes(const Formula &formula, unsigned long most_steps = ULONG_MAX);

  // Where the last `refutes` gave up, indexed by variable, if it found such a point.
  const std::optional<std::vector<Integer>> &witness() const { return witness_; }
  // Everything drawn in so far, needed or not.
  const std::vector<Reason> &reasons() const { return reasons_; }

  // Undoes what is encoded, required and drawn in during its life.
  class Scope {
  public:
    explicit Scope(Refuter &refuter);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    Refuter &refuter_;
    Encoder::Mark encoder_;
    std::size_t pending_, drawn_, arrivals_, links_, splits_;
  };

private:
  struct Pending {
    const Fact *fact;
    bool is_drawn;
  };

  void add_pending(const Fact *innermost, const Fact *end);
  bool is_relevant(const Pending &pending) const;
  void mark_drawn(std::size_t index);
  bool admit(const Reason &reason);
  Formula established_by(const Fact &fact);
  bool draw_fact(std::size_t index);
  bool link_phis();
  bool is_full() const;
  void draw_relevant_facts();
  std::optional<std::size_t> choose_clause() const;
  std::optional<std::size_t> choose_pending(Fact::Kind kind) const;
  bool refute();
  bool refute_by_cases();
  bool refute_clause(std::size_t index);
  bool refute_join(std::size_t index);
  void include_tested_phis(const Fact &loop);
  bool refute_loop(std::size_t index);

  Knowledge &knowledge_;
  Encoder encoder_;
  Budget budget_{0}; // For the current `refutes`.
  unsigned depth_ = 0;
  std::vector<Pending> pending_;    // Facts that hold in the current case, used or not.
  std::vector<std::size_t> drawn_;  // Indices into pending_.
  std::vector<edge> arrivals_;      // The edges by which the current case entered its joins.
  std::vector<unsigned> links_;     // PHIs already equated with their arguments on those edges.
  std::vector<std::size_t> splits_; // Clauses of which the current case is one alternative.
  std::vector<Reason> ignored_;
  std::vector<Reason> reasons_;
  std::optional<std::vector<Integer>> witness_;
};

} // namespace cleave::facts
