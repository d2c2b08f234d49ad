#include "model/simplify/gates.h"

#include <algorithm>
#include <array>
#include <map>

#include "model/simplify/folding.h"

namespace cleave {
namespace {

using Logic = Statement::Logic;

// Evaluates a condition within one loop. A test that the bounds leave open is tried both ways.
class Cases {
public:
  Cases(const Nest &nest, Assumptions &assumptions, LoopId loop)
      : nest_(nest), assumptions_(assumptions), inside_{loop, 0, {}} {}

  bool always_holds(StatementId id, unsigned splits) {
    StatementId open = none;
    if (const std::optional<bool> known = truth(id, open))
      return *known;
    if (splits == 0)
      return false;
    const bool holds = std::all_of(both.begin(), both.end(), [&](bool outcome) {
      outcomes_[open] = outcome;
      return always_holds(id, splits - 1);
    });
    outcomes_[open].reset();
    return holds;
  }

private:
  static constexpr std::array both{false, true};

  // If that is not known, OPEN gets a statement on which it rests.
  std::optional<bool> truth(StatementId id, StatementId &open) {
    const Statement &it = nest_.statements[id];
    const auto operand = [&](unsigned index) { return truth(it.operands[index], open); };
    const Logic logic = it.predicate == none ? it.logic : Logic::Unknown;
    if (logic == Logic::Same)
      return operand(0);
    if (logic == Logic::Not) {
      const std::optional<bool> known = operand(0);
      return known ? std::optional(!*known) : std::nullopt;
    }
    if (logic == Logic::And || logic == Logic::Or) {
      const bool absorbing = logic == Logic::Or;
      const std::optional<bool> first = operand(0);
      const std::optional<bool> second = first == absorbing ? first : operand(1);
      return first || second == absorbing ? second : std::nullopt;
    }
    const auto [at, is_new] = outcomes_.try_emplace(id);
    if (is_new && (logic == Logic::Test || logic == Logic::NegatedTest))
      at->second = outcome_of(it, assumptions_, inside_);
    open = at->second ? open : id;
    return at->second;
  }

  const Nest &nest_;
  Assumptions &assumptions_;
  Where inside_;
  std::map<StatementId, std::optional<bool>> outcomes_; // Of the tests that have been met.
};

void drop_gate(Nest &nest, LoopId loop) {
  const StatementId gate = nest.loops[loop].gate;
  double share = 1;
  for (const Statement &it : nest.statements)
    if (it.loop == loop && it.predicate == gate && it.work.frequency > 0)
      share = it.work.frequency;
  for (Statement &it : nest.statements) {
    if (!(nest.chain_set(it.loop) & only(loop)) || it.predicate == none)
      continue;
    it.predicate = it.predicate == gate ? none : it.predicate;
    it.work.frequency = it.predicate == none ? 1 : std::min(1.0, it.work.frequency / share);
  }
  for (const LoopId inner : nest.loop_ids())
    for (StatementId *condition : {&nest.loops[inner].gate, &nest.loops[inner].entered})
      if (*condition == gate && (nest.chain_set(nest.loops[inner].parent) & only(loop)))
        *condition = none;
  nest.loops[loop].gate = none;
}

} // namespace

void drop_implied_gates(Nest &nest, Assumptions &assumptions) {
  constexpr unsigned most_splits = 3;
  for (const LoopId loop : nest.loop_ids())
    if (const StatementId gate = nest.loops[loop].gate;
        gate != none && Cases(nest, assumptions, loop).always_holds(gate, most_splits))
      drop_gate(nest, loop);
}

} // namespace cleave
