// Lifts paths to predicates: statements whose value tells whether a block runs.
//
// GCC guards each inner loop with a copy of its exit test. Where that test only says that the
// loop's range is not empty, the body does without it, since the model's loops may be empty.
#pragma once

#include "analysis/lift/conditions.h"
#include "analysis/lift/draft.h"

namespace cleave {

class Predicates {
public:
  // VALUE_OF lifts an operand of a test.
  Predicates(Lifted &lifted, Conditions &conditions, Draft &draft,
             std::function<StatementId(tree)> value_of);

  // None if PATH is always taken.
  StatementId of(PathId path);
  // The path that leads to LOOP, less the tests that its bounds stand for.
  PathId approach(LoopId loop) const { return approaches_[loop]; }

private:
  PathId find_approach(LoopId loop);
  StatementId of_branch(const Path &path);
  StatementId of_test(basic_block block);

  Lifted &lifted_;
  Conditions &conditions_;
  Draft &draft_;
  std::function<StatementId(tree)> value_of_;
  std::vector<PathId> approaches_; // By loop.
  std::map<PathId, StatementId> known_;
  std::map<int, StatementId> tests_; // By block index.
};

} // namespace cleave
