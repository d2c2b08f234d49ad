// Expands a scratch array, which each iteration of the outermost loop fills and then reads.
//
//   for (x = 0; x < n; x++) {             for (t = 0; t < n / 8; t++)
//     for (y = 0; y < m; y++)               for (c = 0; c < 8; c++) {      x is 8 * t + c
//       w[y] = f(a[y][x]);         =>         for (y = 0; y < m; y++) wide[y][c] = f(a[y][x]);
//     for (y = m - 1; y >= 0; y--)            for (y = m - 1; y >= 0; y--) g(wide[y][c]);
//       g(w[y]);                            }
//   }
//
// Only the reuse of `w` ties the iterations together, so those over `c` can then run in lanes.
//
// The new version never touches `w`. It runs a prefix of the loop, and the original runs the last
// iterations, each of which writes all the elements that any does. So `w` ends as it would have,
// and may be a caller's array as well as a local one.
#pragma once

#include "model/guard/assumptions.h"

namespace cleave {

// The objects of NEST that are scratch arrays. Their subscripts and conflicts must be settled.
std::vector<ObjectId> scratch_arrays(const Nest &nest, SolverLimit &limit);

// How many iterations to expand ARRAYS for: a line of the cache, of their widest elements.
unsigned expansion_width(const Nest &nest, const std::vector<ObjectId> &arrays);

// A buffer that takes the place of a scratch array.
struct Expansion {
  ObjectId object;
  TypeId element;
  unsigned long bytes;
};

// Rewrites NEST to run the whole groups of WIDTH in its outermost loop, with buffers of BYTES in
// all. They are the objects from FIRST_BUFFER on. Empty if that cannot be, and NEST is then of no
// use.
std::vector<Expansion> expand_scratch(Nest &nest, Assumptions &assumptions,
                                      const std::vector<ObjectId> &arrays, unsigned width,
                                      unsigned long bytes, ObjectId first_buffer);

} // namespace cleave
