#include "model/simplify/push_inward.h"

#include <algorithm>

namespace cleave {
namespace {

using Kind = Statement::Kind;

// More would cost too much to repeat.
constexpr std::size_t most_pushed = 4;

// Whether LOOP is the only one in a middle loop, all of whose iterations store to the same row.
bool adds_to_one_row(const Nest &nest, LoopId loop) {
  const LoopId parent = nest.loops[loop].parent;
  return nest.loops[loop].depth >= 2 && nest.loops[loop].gate == none &&
         std::count_if(nest.loops.begin(), nest.loops.end(),
                       [&](const Loop &it) { return it.parent == parent || it.parent == loop; }) ==
             1 &&
         std::any_of(nest.statements.begin(), nest.statements.end(), [&](const Statement &it) {
           return it.kind == Kind::Store && it.loop == loop && it.access.affine() &&
                  !(nest.loops_in(it.access.offset) & only(parent));
         });
}

// It gives the same value at any later point of its iteration, and cheaply.
bool may_repeat(const Nest &nest, StatementId id) {
  const Statement &it = nest.statements[id];
  const IdRange<StatementId> all = nest.statement_ids();
  if (it.predicate != none || it.work.is_truth || it.work.busy > 0)
    return false;
  return it.kind == Kind::Compute || (it.kind == Kind::Load && it.access.affine() &&
                                      std::none_of(all.begin(), all.end(), [&](StatementId other) {
                                        return nest.may_conflict(other, id) ||
                                               nest.may_conflict(id, other);
                                      }));
}

// All or nothing: one value that stays behind needs the buffer anyway.
void push_into(Nest &nest, LoopId loop) {
  std::vector<StatementId> pushed;
  StatementId first = none;
  for (const StatementId id : nest.statement_ids()) {
    const LoopId own = nest.statements[id].loop;
    if (own == loop)
      first = std::min(first, id);
    if (own != nest.loops[loop].parent)
      continue;
    if (first != none || !may_repeat(nest, id) || pushed.size() == most_pushed)
      return;
    pushed.push_back(id);
  }
  // They already stand just ahead of the loop's own statements.
  for (const StatementId id : pushed)
    nest.statements[id].loop = loop;
}

} // namespace

void push_factors_inward(Nest &nest) {
  nest.remove_dead_statements(true);
  for (const LoopId loop : nest.loop_ids())
    if (adds_to_one_row(nest, loop))
      push_into(nest, loop);
}

} // namespace cleave
