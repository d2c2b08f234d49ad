// Branch conditions as rows of the model, and the needs of forms as assumptions.
#pragma once

#include "analysis/lift/forms.h"

namespace cleave {

// `value` >= 0, or with `unequal`, `value` != 0.
struct SignTest {
  Form form;
  bool unequal = false;
};

class Conditions {
public:
  Conditions(Lifted &lifted, Invariants &invariants, Forms &forms)
      : lifted_(lifted), invariants_(invariants), forms_(forms) {}

  // Comparisons that all hold exactly when TAKEN is taken; empty if there are no such.
  std::optional<std::vector<SignTest>> comparisons(edge taken);
  // The same as rows that are nonnegative, if that needs no new assumption.
  std::optional<std::vector<Affine>> rows(edge taken);
  // The iterations in which BLOCK runs, or more.
  Where where(basic_block block);
  Where where(PathId path, LoopId loop);

  // Whether NEEDS are met. With ASSUME, meets them through the guard where it can, or else leaves
  // the guard as it was.
  bool meet(const Needs &needs, bool assume);
  // Whether the guard does LOAD on the nest's behalf.
  bool preloaded(gimple *load) const {
    return std::count(preloads_.begin(), preloads_.end(), load);
  }
  const std::vector<gimple *> &preloads() const { return preloads_; }

  // Adds to the nest's facts what the branches above it, or an assumed one, say of its inputs.
  void learn_from_dominators();
  void learn_from(edge taken);

private:
  bool add_comparisons(tree_code code, tree left, tree right, basic_block block,
                       std::vector<SignTest> &found, unsigned depth);
  std::optional<Affine> row_of(const SignTest &comparison, const Where &here);
  bool proved(const Need &need, const Where &here);
  bool meet_one(const Need &need, bool assume);

  Lifted &lifted_;
  Invariants &invariants_;
  Forms &forms_;
  Needs met_;
  std::vector<gimple *> preloads_;
  std::map<PathId, std::vector<Affine>> facts_; // What each Branch path adds to its parent's.
};

} // namespace cleave
