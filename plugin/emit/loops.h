// Generates the loops and branches of a schedule. A For can become several loops:
//
//   remainder Scalar     whole groups, then the rest one at a time;
//   remainder Overlap    one loop, whose last group slides its copies over each other. An innermost
//                        loop does that only after its whole groups, to keep their addresses
//                        simple;
//   ragged copies        each copy alone up to where all have begun, all together, each to its end.
#pragma once

#include "emit/generate.h"
#include "emit/steps.h"
#include "emit/trips.h"

namespace cleave {

class Loops {
public:
  Loops(Emitter &emitter, Slots &slots, Steps &steps, const Trips &trips,
        const LoopOptions &options)
      : emitter_(emitter), layout_(emitter.layout), builder_(emitter.builder),
        position_(emitter.position), slots_(slots), steps_(steps), trips_(trips),
        options_(options) {}

  void run();
  // For each Delegated node, its loop in the source and the tag of the main loop made for it.
  const std::vector<std::pair<LoopId, unsigned>> &delegated() const { return delegated_; }

private:
  // `count` values from `first` on; both are signed.
  struct Span {
    tree first, count;
  };
  using Body = std::function<tree(Builder::Loop &)>; // Returns the step.

  void emit(NodeId id);
  void emit_children(NodeId id);
  void emit_split(NodeId id);
  void emit_choice(NodeId id);
  void emit_strip(NodeId id);
  void emit_for(NodeId id);
  void emit_ragged(NodeId id, const Position::Group &group);
  void emit_grouped(NodeId id, const Span &span);
  void emit_serial(NodeId id, const Span &span);
  void emit_rest(NodeId id, const Span &span, unsigned long most);
  Span emit_whole_groups(NodeId id, const Span &span, unsigned copies, unsigned spare);
  void emit_repeating(NodeId id, const Span &span);
  void emit_overlapping(NodeId id, const Span &span);
  void emit_sliding_group(NodeId id, Builder::Loop *loop, tree first, tree count);
  class loop *iterate(NodeId id, tree count, double trips, unsigned long most, const Body &body);

  Span span_of(const Range &range);
  tree sum(tree_code code, tree a, tree b);
  tree next_piece(const Builder::Loop &loop, unsigned width, unsigned shortest);

  Emitter &emitter_;
  const Layout &layout_;
  Builder &builder_;
  Position &position_;
  Slots &slots_;
  Steps &steps_;
  const Trips &trips_;
  LoopOptions options_;
  unsigned remainders_ = 0; // Around what is being generated.
  std::vector<std::pair<LoopId, unsigned>> delegated_;
};

} // namespace cleave
