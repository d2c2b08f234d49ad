// Finds the rows that a loop should fetch ahead of the next group.
//
// A source that walks a matrix row by row is one stream, which every prefetcher follows. With its
// rows jammed it is several short ones side by side, and out of cache slower than the source. So
// each group fetches the rows of the next, in the order of their addresses.
#pragma once

#include "model/machine.h"
#include "model/schedule/layout.h"

namespace cleave {

// What one iteration of a loop fetches, or one of its groups.
struct Prefetches {
  struct Line {
    ObjectId object;
    Polynomial offset; // In bytes, at the first copy of each group.
  };
  std::vector<Line> lines;
  DimId rows = none; // The dimension whose group they serve.
  // They pay only where all of these are nonnegative. Nothing but speed rests on that.
  std::vector<Polynomial> conditions;
};

Prefetches prefetches_in(const Nest &nest, const Layout &layout, NodeId loop,
                         const Machine &machine);

} // namespace cleave
