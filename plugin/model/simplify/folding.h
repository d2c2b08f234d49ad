// Decides the tests on counters that a range of iterations leaves one outcome, and what follows for
// the predicates, selections and addresses that are built on them.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

class Folding {
public:
  // For the iterations of LOOP, and the loops inside it, that keep ROWS nonnegative.
  Folding(const Nest &nest, Assumptions &assumptions, LoopId loop, const std::vector<Affine> &rows);

  std::optional<bool> truth(StatementId id) const { return id == none ? true : truths_[id]; }
  // The earliest statement that is known to have ID's value.
  StatementId same_as(StatementId id) const { return same_[id]; }
  // Whether those iterations store nothing, and hand on each variable as they found it.
  bool is_idle() const { return is_idle_; }

private:
  void fold(StatementId id);
  void fold_logic(StatementId id);
  void fold_junction(StatementId id, bool absorbing);
  void fold_variable(StatementId id);
  void alias(StatementId id, StatementId other);

  const Nest &nest_;
  Assumptions &assumptions_;
  LoopId loop_;
  std::vector<Affine> rows_;
  std::vector<std::optional<bool>> truths_;
  std::vector<StatementId> same_;
  std::vector<StatementId> initial_; // By variable; none once an Update may have changed it.
  bool is_idle_ = true;
};

// The value of a Test or NegatedTest, if it has only one HERE.
std::optional<bool> outcome_of(const Statement &test, Assumptions &assumptions, const Where &here);

// Simplifies LOOP and the loops inside it by what their own bounds decide.
void fold_within_bounds(Nest &nest, Assumptions &assumptions, LoopId loop);

} // namespace cleave
