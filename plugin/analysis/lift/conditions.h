// Branch conditions as rows of the model, and the needs of forms as assumptions.
#pragma once

#include "analysis/lift/forms.h"

namespace cleave {

// The bytes of an array at which the guard may repeat a load, from the first to the last.
struct ScannedRange {
  Need need;
  Polynomial first, last;
  bool is_relied_on = false; // The model is wrong if a store changes them.
  bool stops_short = false;  // See Access::reads_ahead.
};

class Conditions {
public:
  // Adds to the facts and the derived symbols of NEST, and to ASSUMPTIONS.
  Conditions(const Region &region, Invariants &invariants, Forms &forms, Nest &nest,
             Assumptions &assumptions)
      : region_(region), invariants_(invariants), forms_(forms), nest_(nest),
        assumptions_(assumptions) {}

  // Comparisons that all hold exactly when TAKEN is taken; empty if there are no such.
  std::optional<std::vector<SignTest>> comparisons(edge taken);
  // The same as rows that are nonnegative, if that needs no new assumption.
  std::optional<std::vector<Affine>> rows(edge taken);
  // Polynomials in counters that are all nonnegative exactly when LEFT CODE RIGHT, in BLOCK.
  std::optional<std::vector<Polynomial>> counter_test(tree_code code, tree left, tree right,
                                                      basic_block block);
  // LEFT - RIGHT, if that is affine and has a counter.
  std::optional<Polynomial> counter_gap(tree left, tree right, basic_block block);
  // The iterations in which BLOCK runs, or more.
  Where where(basic_block block);
  Where where(PathId path, LoopId loop);

  bool proves(const Polynomial &value, const Where &where) {
    return assumptions_.proves(value, where);
  }

  // Whether NEEDS are met. With ASSUME, meets them through the guard where it can, or else leaves
  // the guard as it was.
  bool meet(const Needs &needs, bool assume);
  // Makes the guard read the pointer of TABLE at the invariant PLACE, and test that it is to
  // OBJECT, as it was when LOAD read it.
  void require_row(const RowTable &table, gimple *load, const Form &place, ObjectId object);
  // Forgets what was shown of the iterations, after the loops' bounds have changed.
  void forget_iterations();
  // Whether the guard does LOAD on the nest's behalf.
  bool preloaded(gimple *load) const {
    return std::count(state_.preloads.begin(), state_.preloads.end(), load);
  }
  // Whether one of NEEDS, which are met, is a scan that stops short.
  bool stops_short(const Needs &needs) const;
  const std::vector<gimple *> &preloads() const { return state_.preloads; }
  const std::map<unsigned, ScannedRange> &scanned() const { return state_.scanned; }

  // Adds to the nest's facts what the branches above it, or an assumed one, say of its inputs.
  void learn_from_dominators();
  void learn_from(edge taken);

private:
  bool add_comparisons(tree_code code, tree left, tree right, basic_block block,
                       std::vector<SignTest> &found, unsigned depth);
  bool add_flag(tree flag, bool is_set, basic_block block, std::vector<SignTest> &found,
                unsigned depth);
  std::optional<std::vector<Polynomial>> rows_of(const SignTest &comparison, const Where &here);
  std::optional<std::vector<Polynomial>> met_rows(const std::vector<SignTest> &all,
                                                  basic_block block);
  std::optional<std::vector<Polynomial>> range_test(tree_code code, tree left, tree right,
                                                    basic_block block);
  bool proved(const Need &need, const Where &here);
  bool meet_one(unsigned id, bool assume);
  bool meet_scan(unsigned id, bool assume);

  // All that a failed attempt has to take back.
  struct State {
    Needs met;
    std::vector<gimple *> preloads;
    std::map<unsigned, ScannedRange> scanned; // By need.
  };

  const Region &region_;
  Invariants &invariants_;
  Forms &forms_;
  Nest &nest_;
  Assumptions &assumptions_;
  State state_;
  // What each Branch path adds to its parent's, if that can be said.
  std::map<PathId, std::optional<std::vector<Affine>>> facts_;
};

} // namespace cleave
