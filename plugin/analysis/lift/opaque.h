// Inner loops that the model cannot hold, and takes as one statement each.
//
//   for (i = 0; i < n; i++) {                    S0..S8  compute first and last
//     first = ..., last = ...;            =>     S9      the whole loop over c, from S7 and S8
//     for (c = first; c < last; c++) ...         S10     best, as that loop leaves it
//     found[i] = best;                           S11     store found[i]
//   }
//
// Such a loop is a Call, and so is each value that it leaves. These conflict with each other, which
// keeps them together and in their order; the rest of the nest can be distributed around them.
#pragma once

#include "gcc/gcc.h"

#include "model/result.h"

namespace cleave {

struct OpaqueLoop {
  class loop *loop = nullptr;
  // Those of the loop and from its exits to `join`, each after the blocks that dominate it.
  std::vector<basic_block> blocks;
  basic_block join = nullptr;

  bool contains(const_basic_block block) const {
    return std::count(blocks.begin(), blocks.end(), block);
  }
  // All that a copy needs: neither debug statements nor labels, clobbers or hints.
  std::vector<gimple *> statements() const;
  // The names from outside that it reads, each once.
  std::vector<tree> inputs() const;
};

// Empty unless LOOP certainly ends, and its exits lead straight to one block of the loop around it.
std::optional<OpaqueLoop> as_opaque(class loop *loop);

} // namespace cleave
