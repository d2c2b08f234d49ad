#include "model/simplify/idle_loops.h"

#include <algorithm>

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Logic = Statement::Logic;

// What an iteration comes to where one condition is false.
class WhenFalse {
public:
  WhenFalse(const Nest &nest, StatementId condition) : nest_(nest), condition_(condition) {}

  bool does_nothing(const Statement &it) const {
    if (it.kind != Kind::Update)
      return !it.has_effect() || (it.predicate != none && truth(it.predicate) == false);
    const Statement &kept = nest_.statements[selected(it.operands[0])];
    return kept.kind == Kind::Read && kept.variable == it.variable && kept.predicate == none;
  }

private:
  Logic logic_of(StatementId id) const {
    return nest_.statements[id].predicate == none ? nest_.statements[id].logic : Logic::Unknown;
  }

  std::optional<bool> truth(StatementId id) const {
    if (id == condition_)
      return false;
    const Logic logic = logic_of(id);
    const auto operand = [&](unsigned index) {
      return truth(nest_.statements[id].operands[index]);
    };
    if (logic == Logic::Same)
      return operand(0);
    if (logic == Logic::Not) {
      const std::optional<bool> known = operand(0);
      return known ? std::optional(!*known) : std::nullopt;
    }
    const bool absorbing = logic == Logic::Or;
    if ((logic == Logic::And || absorbing) && (operand(0) == absorbing || operand(1) == absorbing))
      return absorbing;
    return std::nullopt;
  }

  StatementId selected(StatementId id) const {
    const std::vector<StatementId> &operands = nest_.statements[id].operands;
    const std::optional<bool> known =
        logic_of(id) == Logic::Select ? truth(operands[0]) : std::nullopt;
    return known ? selected(operands[*known ? 1 : 2]) : id;
  }

  const Nest &nest_;
  StatementId condition_;
};

// Adds to MOVED what must leave LOOP for ID to be known ahead of it, and returns whether it may.
// The loop may have no iteration, so only tests that cannot trap do. GCC has hoisted all else.
bool is_known_ahead(const Nest &nest, LoopId loop, StatementId id, std::vector<bool> &moved) {
  const Statement &it = nest.statements[id];
  if (it.loop != loop || moved[id])
    return true;
  moved[id] = true;
  return it.kind == Kind::Compute && it.work.is_truth && !it.work.may_trap &&
         it.predicate == none &&
         std::none_of(it.rows.begin(), it.rows.end(),
                      [&](const Polynomial &row) { return nest.loops_in(row) & only(loop); }) &&
         std::all_of(it.operands.begin(), it.operands.end(), [&](StatementId operand) {
           return is_known_ahead(nest, loop, operand, moved);
         });
}

void hoist(Nest &nest, LoopId loop, const std::vector<bool> &moved) {
  const IdRange<StatementId> all = nest.statement_ids();
  std::vector<StatementId> order(all.begin(), all.end());
  const auto first = std::find_if(order.begin(), order.end(),
                                  [&](StatementId id) { return nest.statements[id].loop == loop; });
  std::stable_partition(first, order.end(), [&](StatementId id) { return moved[id]; });
  for (const StatementId id : all)
    if (moved[id])
      nest.statements[id].loop = nest.loops[loop].parent;
  nest.rearrange(order);
}

void gate_if_idle(Nest &nest, LoopId loop) {
  for (const Statement &statement : nest.statements) {
    if (statement.loop != loop || statement.predicate == none)
      continue;
    std::vector<bool> moved(nest.statements.size());
    const WhenFalse when_false(nest, statement.predicate);
    if (is_known_ahead(nest, loop, statement.predicate, moved) &&
        std::all_of(nest.statements.begin(), nest.statements.end(), [&](const Statement &it) {
          return it.loop != loop || when_false.does_nothing(it);
        })) {
      nest.loops[loop].gate = statement.predicate;
      return hoist(nest, loop, moved);
    }
  }
}

} // namespace

void gate_idle_loops(Nest &nest) {
  LoopSet parents = 0;
  for (const Loop &loop : nest.loops)
    parents |= loop.parent == none ? 0 : only(loop.parent);
  for (const LoopId loop : nest.loop_ids())
    if (nest.loops[loop].parent != none && nest.loops[loop].gate == none && !(parents & only(loop)))
      gate_if_idle(nest, loop);
}

} // namespace cleave
