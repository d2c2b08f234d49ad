// Bounds the solver's work on one nest: for each question, and for all of them together.
#pragma once

#include <algorithm>

#include "math/solver.h"

namespace cleave {

// Once a question has run out of steps the rest get none, so that the work ends quickly. The owner
// must then discard the answers.
class SolverLimit {
public:
  struct Steps {
    unsigned long question, nest;
  };
  enum class Reached { No, Question, Nest };

  explicit SolverLimit(Steps steps) : left_(steps) {}

  // What QUESTION returns when it is given a Budget.
  template <class Question> auto ask(const Question &question) {
    const unsigned long granted =
        reached_ == Reached::No ? std::min(left_.question, left_.nest) : 0;
    Budget budget(granted);
    auto answer = question(budget);
    if (reached_ == Reached::No && budget.exhausted())
      reached_ = granted < left_.question ? Reached::Nest : Reached::Question;
    left_.nest -= std::min(left_.nest, setup_steps + granted - budget.remaining());
    return answer;
  }
  bool reached() const { return reached_ != Reached::No; }
  Reached which() const { return reached_; }

private:
  // Setting a question up takes time too, however easy it proves.
  static constexpr unsigned long setup_steps = 10;

  Steps left_;
  Reached reached_ = Reached::No;
};

} // namespace cleave
