// Register and cache tiles together, over a packed panel: the form in which three loops around a
// sum come near the machine's limit, whatever their order and however large their arrays.
//
// No single edit on the way there pays, so the search is offered the whole.
#pragma once

#include "model/plan/search.h"

namespace cleave {

struct Tile {
  DimId dim;
  unsigned width;
};

// SKETCH with the loops TILES around the statement ANCHOR, outermost first, cut into tiles, and
// with the loads that the iterations of ACROSS share packed. A loop that has strips keeps them.
Sketch packed(const Nest &nest, Sketch sketch, StatementId anchor, const std::vector<Tile> &tiles,
              DimId across);

// The best such form of LOOP, which is three deep and has no groups; impossible if there is none.
Candidate with_panel(Search &search, const Candidate &start, NodeId loop);

} // namespace cleave
