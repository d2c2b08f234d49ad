// Appends statements, branches and counted loops to a growing piece of the CFG. It keeps the loop
// tree and the profile in step; dominators and virtual operands are repaired afterwards.
#pragma once

#include "gcc/gcc.h"

#include "emit/source_lines.h"

namespace cleave {

class Builder {
public:
  // BLOCK has no successor yet.
  explicit Builder(basic_block block) : block_(block) {}

  basic_block block() const { return block_; }
  void set_location(location_t location) { location_ = location; }
  // The same for work that the source asks for at LOCATION, where a debugger is to stop.
  void begin_line(location_t location);
  // Lets a debugger stop for the current line at the end of BLOCK too.
  void mark_line_in(basic_block block);

  void append(gimple *stmt);
  // These simplify, and so may return a constant or an operand.
  tree build(tree_code code, tree type, tree operand);
  tree build(tree_code code, tree type, tree first, tree second);
  tree convert(tree type, tree value);
  // A new name for VALUE, which may be any valid right-hand side.
  tree copy(tree type, tree value);

  // Returns what MAKE does, which appends straight-line code to the end of BLOCK instead.
  template <typename Make> tree within(basic_block block, Make make) {
    std::swap(block_, block);
    tree result = make();
    block_ = block;
    return result;
  }

  // Goes on in a new block, so that the current one can still be appended to.
  void start_block();
  // Goes on in a new block if LEFT CODE RIGHT, and otherwise jumps to OTHER by the returned edge.
  edge proceed_if(tree_code code, tree left, tree right, profile_probability likelihood,
                  basic_block other);
  basic_block new_block() const;
  // Falls through to JOIN, by the returned edge, and goes on there.
  edge join(basic_block join);

  // for (counter = first; counter <= last; counter += step), in a signed type.
  struct Loop {
    class loop *loop;
    basic_block preheader; // Runs only if the body does.
    basic_block after;
    tree counter, first, last;
    long step;
    double trips;                              // As the profile is to show.
    std::vector<std::pair<tree, tree>> narrow; // Copies of the counter, by type.
  };
  Loop begin_loop(tree first, tree last, long step, double trips);
  // LOOP's counter in the unsigned TYPE, as a counter of its own so that vectors of it stay narrow.
  tree counter_as(Loop &loop, tree type);
  void end_loop(const Loop &loop);

private:
  void flush(gimple_seq sequence);

  basic_block block_;
  location_t location_ = UNKNOWN_LOCATION;
  SourceLines lines_;
};

} // namespace cleave
