// What GCC would make of the nest without cleave, which is what a plan has to beat.
//
// Each of GCC's loop passes is an edit of the source's schedule here, offered where that pass would
// accept the loop, and priced by the same model as a plan. The best of them counts.
#pragma once

#include <algorithm>
#include <list>

#include "model/plan/search.h"

namespace cleave {

class Stock {
public:
  // With IS_SCALAR the source is not as simple as the model, and GCC does nothing with it. GCC
  // would need OVERLAP_CHECKS tests before it could vectorize.
  Stock(const Context &context, const std::vector<Scenario> &scenarios, bool is_scalar,
        unsigned overlap_checks);

  const Candidate &best() const { return best_; }
  // Instructions of the nest as it is written.
  double source_instructions() const { return source_instructions_; }
  // Whether one of the edits that lead to the best is an ACTION.
  template <typename Action> bool uses() const {
    const std::vector<Change> &changes = best_.sketch.changes;
    return std::any_of(changes.begin(), changes.end(), [](const Change &it) {
      return std::holds_alternative<Action>(it.edit.action);
    });
  }

private:
  const Context &keep(const Context &source, Nest nest);

  // The nest as GCC's passes would get it. The best candidate points into these.
  std::list<Nest> nests_;
  std::list<Context> contexts_;
  Candidate best_;
  double source_instructions_ = 0;
};

// Whether GCC's options let it vectorize a loop that needs OVERLAP_CHECKS tests.
bool stock_vectorizes(const Context &context, unsigned overlap_checks);

// A loop that only adds one integer again and again, for which GCC puts a product; or none.
LoopId loop_with_closed_form(const Context &context);

} // namespace cleave
