// Where code generation stands in the iteration space: the loops and strips that are open, and
// the bounds and addresses that follow from them.
#pragma once

#include "emit/inputs.h"
#include "model/schedule/schedule.h"

namespace cleave {

class Position {
public:
  // What is known of one loop of the model.
  struct Counter {
    tree value = NULL_TREE; // Null until the loop is open. Of copy 0, if it is unrolled.
    unsigned copy = 0;      // The unrolled copy being generated,
    unsigned copies = 0;    // out of this many in the current strip.
    tree first = NULL_TREE, last = NULL_TREE; // The strip; null if there is none.
    LoopSet open_at_strip = 0;
  };

  Position(const Lifted &lifted, Builder &builder, Inputs &inputs)
      : lifted_(lifted), builder_(builder), inputs_(inputs), counters_(lifted.nest.loops.size()) {}

  Counter &counter(LoopId loop) { return counters_[loop]; }
  LoopSet open_loops() const;
  // Rows that the Splits around this point keep nonnegative.
  std::vector<Affine> &range() { return range_; }

  // The first and last value of LOOP's counter for which the loops inside may have work.
  std::pair<tree, tree> bounds(LoopId loop);

  // Opens a generated loop, which counts for LOOP unless that is none.
  Builder::Loop &enter(LoopId loop, tree first, tree last, long step, double trips);
  void leave();
  // The block before the innermost generated loop; null outside all.
  basic_block preheader() const {
    return frames_.empty() ? nullptr : frames_.back().loop.preheader;
  }
  // Runs MAKE in that block, with the loop's counter at its first value.
  void in_first_iteration(const std::function<void()> &make);
  // Whether VALUE is available in that block.
  bool invariant(tree value) const;

  // POLYNOMIAL with each unrolled counter advanced to its current copy.
  Polynomial in_this_copy(Polynomial polynomial) const;
  // These take polynomials that have been through the above.
  tree evaluate(const Polynomial &polynomial, tree type);
  tree address(tree base, const Polynomial &offset);

private:
  struct Frame {
    Builder::Loop loop;
    LoopId counts; // The loop of the model whose counter this is, or none.
    // By base, and the part of an offset that is fixed in this loop less its constant: the first
    // such constant, and the address for it.
    std::map<std::pair<tree, Polynomial>, std::pair<Integer, tree>> rows;
    std::map<Polynomial, tree> strides;
  };

  tree bound_from(const Affine &row, LoopId loop);
  tree advance(tree pointer, tree bytes);

  const Lifted &lifted_;
  Builder &builder_;
  Inputs &inputs_;
  std::vector<Counter> counters_;
  std::deque<Frame> frames_;
  std::vector<Affine> range_;
};

} // namespace cleave
