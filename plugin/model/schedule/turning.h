// Turning blocks in registers: how lanes that lie across the rows of an array read it at vector
// speed.
//
//   for (i in lanes)                         a0 a1 a2 a3        a0 b0 c0 d0    for k
//     for (k unrolled by 4)            load  b0 b1 b2 b3  turn  a1 b1 c1 d1    for k + 1
//       sum[i] += w[i][k] * x[k];            c0 c1 c2 c3   =>   a2 b2 c2 d2    for k + 2
//                                            d0 d1 d2 d3        a3 b3 c3 d3    for k + 3
//
// It is no edit, only a way to generate the loads of unrolled copies. The cost model and the code
// generator both go by this file.
#pragma once

#include "model/schedule/layout.h"

namespace cleave {

// Of one row of a square. Shuffles within so many bytes are cheap on every target.
constexpr long turned_bytes = 16;

inline unsigned turned_side(const Access &access) { return turned_bytes / access.size.to_long(); }

// Whether STEP is a load that may be made for later copies too, in LANES that fill whole
// vectors of LANE_BYTES.
inline bool may_turn(const Nest &nest, const Layout &layout, StepId step, unsigned lanes,
                     unsigned lane_bytes) {
  const StatementId id = layout.step(step).statement;
  const Statement &it = nest.statements[id];
  if (it.kind != Statement::Kind::Load || !it.access.affine() || it.predicate != none ||
      !it.work.in_lanes || (it.access.size != 4 && it.access.size != 8) || !lane_bytes ||
      it.access.size * lanes < lane_bytes)
    return false;
  // It moves ahead of all that the copies of its block do in between.
  for (const StepId between : layout.steps(layout.block_of(step)))
    if (const StatementId other = layout.step(between).statement;
        nest.may_conflict(other, id) || nest.may_conflict(id, other))
      return false;
  return true;
}

} // namespace cleave
