#include "model/simplify/repeat_loop.h"

#include <algorithm>
#include <map>
#include <utility>

namespace cleave {
namespace {

using Kind = Statement::Kind;

// A new access number with the conflicts of OLD.
AccessId copy_conflicts(Nest &nest, AccessId old) {
  for (std::vector<bool> &row : nest.conflicts)
    row.push_back(row[old]);
  nest.conflicts.push_back(nest.conflicts[old]);
  return AccessId(nest.conflicts.size() - 1);
}

class Repeater {
public:
  Repeater(Nest &nest, LoopId loop)
      : nest_(nest), loop_(loop), count_(nest.statements.size()), loops_(nest.loops),
        symbol_count_(nest.symbols.size()) {
    for (const StatementId id : nest.statement_ids()) {
      const Statement &statement = nest.statements[id];
      if (nest.chain_set(statement.loop) & only(loop))
        body_.push_back(id);
      else if (statement.kind == Kind::Init && statement.carrier == loop)
        inits_.push_back(id);
    }
  }

  // Appends a copy of the body, in new loops unless it is to be the ORIGINAL.
  LoopId append(bool original) {
    statements_.clear();
    variables_.clear();
    counters_.clear();
    copy_loops(original);
    for (const StatementId init : inits_) {
      const auto handed = finals_.find(nest_.statements[init].variable);
      const StatementId made = copy(init);
      if (handed != finals_.end())
        nest_.statements[made].operands = {handed->second};
    }
    for (const StatementId id : body_)
      copy(id);
    for (const StatementId init : inits_) {
      Statement &final = nest_.statements[copy(init)];
      final.kind = Kind::Final;
      final.operands.clear();
      finals_[nest_.statements[init].variable] = statements_[init];
    }
    for (const auto &[old, made] : loop_copies_)
      for (StatementId Loop::*member : {&Loop::entered, &Loop::gate, &Loop::continues})
        nest_.loops[made].*member = copy_of(loops_[old].*member);
    return loop_copies_[loop_];
  }

  // Puts the copies in the place of the body, and of the Inits and Finals around it.
  void finish() {
    std::vector<StatementId> order;
    for (const StatementId id : IdRange<StatementId>(count_)) {
      Statement &statement = nest_.statements[id];
      if (id == body_[0])
        for (const StatementId made : IdRange<StatementId>(count_, nest_.statements.size()))
          order.push_back(made);
      if (statement.carrier == loop_ || std::count(body_.begin(), body_.end(), id))
        continue;
      order.push_back(id);
      std::for_each(statement.operands.begin(), statement.operands.end(),
                    [&](StatementId &operand) { take_last_final(operand); });
      take_last_final(statement.predicate);
    }
    for (Loop &loop : nest_.loops)
      for (StatementId *condition : {&loop.entered, &loop.gate, &loop.continues})
        take_last_final(*condition);
    nest_.rearrange(order);
  }

private:
  void take_last_final(StatementId &id) const {
    if (id < count_ && nest_.statements[id].carrier == loop_)
      id = finals_.at(nest_.statements[id].variable);
  }

  void copy_loops(bool original) {
    loop_copies_.clear();
    for (const LoopId id : IdRange<LoopId>(loops_.size())) {
      if (!(nest_.chain_set(id) & only(loop_)))
        continue;
      const LoopId made = loop_copies_[id] =
          original ? id : nest_.add_loop(copy_of(loops_[id].parent));
      const Loop fresh = std::exchange(nest_.loops[made], loops_[id]);
      counters_[loops_[id].counter] = fresh.counter;
      Loop &loop = nest_.loops[made];
      loop.parent = fresh.parent;
      loop.counter = fresh.counter;
      loop.strip_start = fresh.strip_start;
      const auto rename = [&](Variable variable) { return copy_of_variable(variable); };
      loop.lower = loop.lower.renamed(rename);
      loop.upper = loop.upper.renamed(rename);
      for (Affine &limit : loop.limits)
        limit = limit.renamed(rename);
    }
    for (Variable variable = 0; !original && variable < symbol_count_; variable++)
      copy_symbol(variable);
  }

  void copy_symbol(Variable variable) {
    Symbol symbol = nest_.symbols[variable];
    if (symbol.kind != Symbol::Kind::Piecewise)
      return;
    symbol.varies = 0;
    for (Polynomial &operand : symbol.operands) {
      operand = copy_of(operand);
      symbol.varies |= nest_.loops_in(operand);
    }
    if (symbol.operands == nest_.symbols[variable].operands)
      return;
    counters_[variable] = nest_.symbols.size();
    nest_.symbols.push_back(symbol);
  }

  template <typename Key> static Key mapped(const std::map<Key, Key> &map, Key key) {
    const auto found = map.find(key);
    return found == map.end() ? key : found->second;
  }
  Variable copy_of_variable(Variable variable) const { return mapped(counters_, variable); }
  LoopId copy_of(LoopId loop) const { return mapped(loop_copies_, loop); }
  StatementId copy_of(StatementId id) const { return mapped(statements_, id); }

  Polynomial copy_of(Polynomial value) const {
    for (const auto &[old, made] : counters_)
      value = value.substituted(old, Polynomial::variable(made));
    return value;
  }

  StatementId copy(StatementId id) {
    Statement made = nest_.statements[id];
    made.loop = copy_of(made.loop);
    for (StatementId &operand : made.operands)
      operand = copy_of(operand);
    made.predicate = copy_of(made.predicate);
    made.index = copy_of(made.index);
    for (Polynomial &row : made.rows)
      row = copy_of(row);
    if (made.accesses_memory()) {
      made.access.id = copy_conflicts(nest_, made.access.id);
      made.access.offset = copy_of(made.access.offset);
      if (std::optional<Access::Reach> &reach = made.access.reach)
        reach = {reach->object, copy_of(reach->start), copy_of(reach->end)};
    }
    if (made.accesses_variable()) {
      const auto [entry, fresh] = variables_.try_emplace(made.variable, nest_.variables);
      nest_.variables += fresh;
      made.variable = entry->second;
      made.carrier = copy_of(made.carrier);
    }
    nest_.statements.push_back(std::move(made));
    return statements_[id] = StatementId(nest_.statements.size() - 1);
  }

  Nest &nest_;
  const LoopId loop_;
  const std::size_t count_;       // Of the statements before any was copied,
  const std::vector<Loop> loops_; // and the loops and symbols then.
  const std::size_t symbol_count_;
  std::vector<StatementId> body_, inits_;
  std::map<CarriedId, StatementId> finals_; // After the latest copy.
  // From the original to the copy that is being made.
  std::map<StatementId, StatementId> statements_;
  std::map<LoopId, LoopId> loop_copies_;
  std::map<CarriedId, CarriedId> variables_;
  std::map<Variable, Variable> counters_;
};

} // namespace

std::vector<LoopId> repeat_loop(Nest &nest, LoopId loop, unsigned before, unsigned after) {
  Repeater repeater(nest, loop);
  std::vector<LoopId> copies;
  for (unsigned i = 0; i <= before + after; i++)
    copies.push_back(repeater.append(i == before));
  repeater.finish();
  return copies;
}

} // namespace cleave
