// The choosers behind `force`, which change loops whether or not that pays, so that tests reach the
// code generator.
#pragma once

#include <random>

#include "model/plan/search.h"

namespace cleave {

// The first of a fixed list of edits to the outermost loop of START that is legal; impossible if
// none is.
Candidate first_legal_change(Search &search, const Candidate &start);

// An edit at a random place of LAYOUT. It need not fit there, nor be legal. Vectors have
// LANE_BYTES.
Edit random_edit(const Nest &nest, const Layout &layout, unsigned lane_bytes, std::mt19937 &random);

// SOURCE after a few random edits that the verifier accepts, with buffers of at most BUFFER_BYTES.
Sketch random_legal_changes(const Nest &nest, const Machine &machine, Sketch source,
                            unsigned long buffer_bytes, unsigned seed);

// SKETCH with two or three loops around one of its loads tiled at random, and that load packed.
Sketch random_packing(const Nest &nest, const Sketch &sketch, std::mt19937 &random);

} // namespace cleave
