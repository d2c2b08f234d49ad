// Counters that a loop keeps in memory, because its other stores might reach them.
//
//   for (i = 0; i < n; i++)                    for (i = 0; i < n; i++)
//     w->data[w->used++] = x[i];      =>         w->data[w->used + i] = x[i];
//                                              w->used += n;
//
// The guard shows that no other access does.
#pragma once

#include "analysis/lift/invariants.h"

namespace cleave {

struct Cursor {
  gimple *first_load = nullptr, *last_store = nullptr;
  // Its loads and stores, each with the value less what the iteration began with.
  std::map<gimple *, Integer> accesses;

  const Integer &step() const { return accesses.at(last_store); }
};

using Cursors = std::vector<Cursor>;

// Those of REGION, if that is a single loop.
Cursors find_cursors(const Region &region, Invariants &invariants);

// The cursor that STMT loads or stores, or null.
const Cursor *cursor_of(const Cursors &cursors, gimple *stmt);

} // namespace cleave
