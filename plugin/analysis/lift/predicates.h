// Lifts paths to predicates: statements whose value tells whether a block runs.
//
// GCC guards each inner loop with a copy of its exit test. Where that test only says that the
// loop's range is not empty, the body does without it, since the model's loops may be empty.
#pragma once

#include "analysis/lift/conditions.h"
#include "analysis/lift/draft.h"
#include "analysis/lift/effects.h"

namespace cleave {

class Predicates {
public:
  // VALUE_OF lifts an operand of a test.
  Predicates(const Region &region, Nest &nest, Conditions &conditions, Draft &draft,
             std::function<StatementId(tree)> value_of);

  // None if PATH is always taken.
  StatementId of(PathId path);
  // The path that leads to LOOP, less the tests that its bounds stand for.
  PathId approach(LoopId loop) const { return approaches_[loop]; }

  // Tells the model what statement ID, which is LEFT CODE RIGHT in BLOCK, says of the counters.
  void describe_test(StatementId id, tree_code code, tree left, tree right, basic_block block);
  // GCC writes `x < 0 || y < 0` as `(x | y) < 0`, and `x < n && y < n` as `max(x, y) < n`. If LEFT
  // CODE RIGHT is such a test of counters, makes a test of each at PLACE, so that a border can
  // decide one alone. Otherwise none.
  StatementId of_merged_tests(tree_code code, tree left, tree right, const Place &place,
                              basic_block block);

private:
  PathId find_approach(LoopId loop);
  tree_code junction_in(tree_code code, tree left, tree right) const;
  bool has_counter_test(tree_code code, tree left, tree right, basic_block block);
  StatementId of_branch(const Path &path);
  StatementId of_test(basic_block block);
  StatementId of_negative_root(const Path &path, const SquareRoot &root);

  const Region &region_;
  Nest &nest_;
  Conditions &conditions_;
  Draft &draft_;
  std::function<StatementId(tree)> value_of_;
  std::vector<PathId> approaches_; // By loop.
  std::map<PathId, StatementId> known_;
  std::map<int, StatementId> tests_; // By block index.
};

} // namespace cleave
