#include "model/simplify/folding.h"

#include <algorithm>

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Logic = Statement::Logic;

bool is_within(const Nest &nest, const Statement &statement, LoopId loop) {
  return nest.chain_set(statement.loop) & only(loop);
}

// Takes for each Piecewise symbol in the address of STATEMENT the piece that its loops stay in.
// With none left the access is affine, and needs no operands for its address.
void fold_address(const Nest &nest, Assumptions &assumptions, Statement &statement) {
  Access &access = statement.access;
  if (!access.reach || !nest.has_symbol(access.reach->start, Symbol::Kind::Piecewise))
    return;
  const Where here{statement.loop, 0, {}};
  Polynomial offset = access.reach->start;
  for (const Variable symbol : piecewise_symbols(nest, offset)) {
    const std::vector<Polynomial> &operands = nest.symbols[symbol].operands;
    if (assumptions.proves(operands[0], here))
      offset = offset.substituted(symbol, operands[1]);
    else if (assumptions.proves(-operands[0] - Polynomial(1), here))
      offset = offset.substituted(symbol, operands[2]);
  }
  if (!nest.is_plain(offset) || !nest.is_linear_in_counters(offset))
    return;
  access.object = access.reach->object;
  access.offset = offset;
  access.reach.reset();
  statement.operands.resize(statement.writes() ? 1 : 0);
}

} // namespace

Folding::Folding(const Nest &nest, Assumptions &assumptions, LoopId loop,
                 const std::vector<Affine> &rows)
    : nest_(nest), assumptions_(assumptions), loop_(loop), rows_(rows),
      truths_(nest.statements.size()), initial_(nest.variables) {
  for (const StatementId id : nest.statement_ids())
    same_.push_back(id);
  for (const StatementId id : nest.statement_ids())
    if (is_within(nest, nest.statements[id], loop))
      fold(id);
}

void Folding::fold(StatementId id) {
  const Statement &statement = nest_.statements[id];
  const std::optional<bool> runs = truth(statement.predicate);
  if (statement.accesses_variable())
    return fold_variable(id);
  if (runs == false) {
    truths_[id] = false;
    return;
  }
  is_idle_ &= !statement.has_effect();
  fold_logic(id);
  // Where it is skipped it yields zero.
  if (!runs && truths_[id] != false) {
    truths_[id].reset();
    same_[id] = id;
  }
}

void Folding::alias(StatementId id, StatementId other) {
  truths_[id] = truths_[other];
  if (nest_.statements[id].type == nest_.statements[other].type)
    same_[id] = same_[other];
}

void Folding::fold_logic(StatementId id) {
  const Statement &statement = nest_.statements[id];
  const std::vector<StatementId> &operands = statement.operands;
  switch (statement.logic) {
  case Logic::Unknown:
  case Logic::Equal:
  case Logic::Unequal:
    break;
  case Logic::Test:
  case Logic::NegatedTest:
    truths_[id] = outcome_of(statement, assumptions_, {statement.loop, 0, rows_});
    break;
  case Logic::Same:
    return alias(id, operands[0]);
  case Logic::Not:
    if (truths_[operands[0]])
      truths_[id] = !*truths_[operands[0]];
    break;
  case Logic::And:
  case Logic::Or:
    return fold_junction(id, statement.logic == Logic::Or);
  case Logic::Select:
    if (const std::optional<bool> first = truths_[operands[0]])
      alias(id, operands[*first ? 1 : 2]);
    else if (same_[operands[1]] == same_[operands[2]])
      alias(id, operands[1]);
  }
}

// An operand that is ABSORBING decides the result, and one that is not leaves it to the other.
//
// A test has its known outcome only on the path that leads to it: elsewhere its operands are
// skipped. That path is the first operand, so the second cannot stand for the junction without it.
void Folding::fold_junction(StatementId id, bool absorbing) {
  const std::vector<StatementId> &operands = nest_.statements[id].operands;
  const std::optional<bool> first = truths_[operands[0]];
  const std::optional<bool> second = truths_[operands[1]];
  if (first)
    alias(id, operands[*first == absorbing ? 0 : 1]);
  else if (second == absorbing)
    truths_[id] = absorbing;
  else if (second)
    alias(id, operands[0]);
}

// A variable whose Update hands on what was read keeps its initial value.
void Folding::fold_variable(StatementId id) {
  const Statement &statement = nest_.statements[id];
  StatementId &initial = initial_[statement.variable];
  if (statement.kind == Kind::Init && !statement.operands.empty()) {
    initial = statement.operands[0];
  } else if (statement.kind == Kind::Update) {
    const Statement &next = nest_.statements[same_[statement.operands[0]]];
    if (next.kind == Kind::Read && next.variable == statement.variable)
      return;
    initial = none;
    is_idle_ &= statement.carrier != loop_;
  } else if (statement.kind == Kind::Final && initial != none) {
    alias(id, initial);
  }
}

std::optional<bool> outcome_of(const Statement &test, Assumptions &assumptions, const Where &here) {
  bool all_hold = true;
  for (const Polynomial &row : test.rows) {
    if (assumptions.proves(row, here))
      continue;
    if (assumptions.proves(-row - Polynomial(1), here))
      return test.logic != Logic::Test;
    all_hold = false;
  }
  return all_hold ? std::optional(test.logic == Logic::Test) : std::nullopt;
}

void fold_within_bounds(Nest &nest, Assumptions &assumptions, LoopId loop) {
  const Folding folding(nest, assumptions, loop, {});
  const auto fold_condition = [&](StatementId &id) {
    id = folding.truth(id) == true ? StatementId() : folding.same_as(id);
  };
  std::vector<StatementId> kept;
  for (const StatementId id : nest.statement_ids()) {
    Statement &statement = nest.statements[id];
    if (is_within(nest, statement, loop)) {
      if (statement.kind == Kind::Store && folding.truth(statement.predicate) == false)
        continue;
      for (StatementId &operand : statement.operands)
        operand = folding.same_as(operand);
      fold_condition(statement.predicate);
      if (statement.predicate == none)
        statement.work.frequency = 1;
      fold_address(nest, assumptions, statement);
    }
    kept.push_back(id);
  }
  for (Loop &inner : nest.loops) {
    fold_condition(inner.entered);
    fold_condition(inner.gate);
  }
  nest.rearrange(kept);
  nest.remove_dead_statements(true);
}

} // namespace cleave
