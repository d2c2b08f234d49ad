// The schedule that the planner is improving. Edits are tried in place and priced as a whole, so
// that an edit to one loop pays for the buffers that it causes around another.
#pragma once

#include <functional>
#include <limits>

#include "model/plan/context.h"

namespace cleave {

class Search {
public:
  static constexpr double impossible = std::numeric_limits<double>::infinity();

  // An EAGER search takes every edit that is legal, whatever it costs.
  Search(const Context &context, unsigned long stack_bytes, bool eager);

  const Context &context() const { return context_; }
  bool eager() const { return eager_; }
  Node &schedule() { return schedule_; }

  // The cycles of the whole schedule as it stands, or `impossible`. Makes each strip as wide
  // as it wants to be, or as the limit on stack space allows.
  double price();

  // Puts CANDIDATE in PLACE and lets REFINE improve it. Keeps it if the schedule is then cheaper by
  // enough to be worth the code, and otherwise puts back what was there.
  bool attempt(Node &place, Node candidate, const std::function<void()> &refine = {});

  // The dependence that the first illegal candidate broke; null if there was none.
  const Dependence *first_obstacle() const { return obstacle_; }
  // The cycles of the cheapest candidate that was legal but not kept, or `impossible`.
  double best_rejected() const { return rejected_; }
  // Whether the buffers of some legal candidate were too large even for the narrowest strips.
  bool lacked_stack() const { return lacked_stack_; }
  void forget_attempts();

private:
  const Context &context_;
  unsigned long stack_bytes_;
  bool eager_;
  Node schedule_;
  unsigned long most_statements_;
  unsigned long size_ = 1; // Of the schedule last priced, in statements.
  const Dependence *obstacle_ = nullptr;
  double rejected_ = impossible;
  bool lacked_stack_ = false;
};

} // namespace cleave
