#include "model/simplify/promote.h"

#include <algorithm>

namespace cleave {
namespace {

using Kind = Statement::Kind;

// The loads that read back what STORE wrote one iteration earlier, if no other access in its loop
// can touch that element. Empty if STORE cannot be promoted.
std::optional<std::vector<StatementId>> readers_of(const Nest &nest, const Dependences &dependences,
                                                   StatementId store) {
  const Statement &write = nest.statements[store];
  if (write.kind != Kind::Store || write.loop == none || write.predicate != none ||
      nest.loops[write.loop].is_part || write.access.subscripts.empty() ||
      nest.stride(write.access, write.loop) != Integer(0))
    return std::nullopt;
  const LoopSet outer = nest.chain_set(nest.loops[write.loop].parent);
  std::vector<StatementId> readers;
  for (const Dependence &dependence : dependences) {
    if (!dependence.through_memory() || (dependence.less & ~dependence.greater & outer) ||
        (dependence.source == store) == (dependence.sink == store))
      continue;
    const StatementId id = dependence.source == store ? dependence.sink : dependence.source;
    const Statement &other = nest.statements[id];
    if (!(nest.chain_set(other.loop) & only(write.loop)))
      continue;
    if (other.kind != Kind::Load || id > store || other.loop != write.loop ||
        other.predicate != none || other.type != write.type ||
        other.access.object != write.access.object || other.access.offset != write.access.offset)
      return std::nullopt;
    if (!std::count(readers.begin(), readers.end(), id))
      readers.push_back(id);
  }
  return readers;
}

class Promotion {
public:
  Promotion(Nest &nest, StatementId store)
      : nest_(nest), store_(store), loop_(nest.statements[store].loop),
        parent_(nest.loops[loop_].parent), count_(nest.statements.size()) {}

  void run(const std::vector<StatementId> &readers) {
    if (readers.empty())
      variable_ = variable_already_holding_value();
    if (variable_ == none)
      make_variable(readers);
    const StatementId final = final_value();
    nest_.statements[store_].operands[0] = final;
    move_out(store_);
    after_.push_back(store_);
    reorder();
  }

private:
  StatementId value() const { return nest_.statements[store_].operands[0]; }

  CarriedId variable_already_holding_value() const {
    for (const Statement &statement : nest_.statements)
      if (statement.kind == Kind::Update && statement.loop == loop_ &&
          statement.operands[0] == value())
        return statement.variable;
    return none;
  }

  StatementId add(Kind kind, LoopId loop, std::vector<StatementId> operands) {
    const Statement &store = nest_.statements[store_];
    Statement made;
    made.kind = kind;
    made.loop = loop;
    made.operands = std::move(operands);
    made.variable = variable_;
    made.carrier = loop_;
    made.type = store.type;
    made.work.bytes = made.work.widest = store.work.bytes;
    made.text = store.text;
    made.line = store.line;
    nest_.statements.push_back(made);
    return StatementId(nest_.statements.size() - 1);
  }

  void move_out(StatementId id) {
    nest_.statements[id].loop = parent_;
    nest_.statements[id].predicate = nest_.loops[loop_].entered;
  }

  void make_variable(const std::vector<StatementId> &readers) {
    variable_ = CarriedId(nest_.variables++);
    if (!readers.empty()) {
      const StatementId read = add(Kind::Read, loop_, {});
      for (Statement &statement : nest_.statements) {
        for (const StatementId reader : readers)
          std::replace(statement.operands.begin(), statement.operands.end(), reader, read);
      }
      dropped_ = readers;
      move_out(readers[0]);
      before_ = {readers[0], add(Kind::Init, parent_, {readers[0]}), read};
    } else {
      before_ = {add(Kind::Init, parent_, {})};
    }
    after_ = {add(Kind::Update, loop_, {value()})};
  }

  StatementId final_value() {
    for (const StatementId id : IdRange<StatementId>(count_))
      if (nest_.statements[id].kind == Kind::Final && nest_.statements[id].variable == variable_) {
        dropped_.push_back(id);
        after_.push_back(id);
        return id;
      }
    after_.push_back(add(Kind::Final, parent_, {}));
    return after_.back();
  }

  // Puts before_ ahead of the loop's first statement, and after_ behind its last.
  void reorder() {
    dropped_.push_back(store_);
    const auto inside = [&](StatementId id) {
      return id == store_ || (nest_.chain_set(nest_.statements[id].loop) & only(loop_)) ||
             (!before_.empty() && id == before_[0]);
    };
    StatementId first = none;
    StatementId last(0);
    for (const StatementId id : IdRange<StatementId>(count_))
      if (inside(id)) {
        first = std::min(first, id);
        last = id;
      }
    std::vector<StatementId> order;
    for (const StatementId id : IdRange<StatementId>(count_)) {
      if (id == first)
        order.insert(order.end(), before_.begin(), before_.end());
      if (!std::count(dropped_.begin(), dropped_.end(), id))
        order.push_back(id);
      if (id == last)
        order.insert(order.end(), after_.begin(), after_.end());
    }
    nest_.rearrange(order);
  }

  Nest &nest_;
  const StatementId store_;
  const LoopId loop_, parent_;
  const StatementId count_; // Statements before the promotion.
  CarriedId variable_ = none;
  std::vector<StatementId> before_, after_, dropped_;
};

bool promote_one(Nest &nest, const Dependences &dependences) {
  for (const StatementId id : nest.statement_ids())
    if (const auto readers = readers_of(nest, dependences, id)) {
      Promotion(nest, id).run(*readers);
      return true;
    }
  return false;
}

} // namespace

Dependences promote_accumulators(Nest &nest, SolverLimit &limit) {
  nest.remove_dead_statements(true);
  Dependences dependences = find_dependences(nest, {}, limit);
  while (promote_one(nest, dependences))
    dependences = find_dependences(nest, {}, limit);
  const std::size_t count = nest.statements.size();
  nest.remove_dead_statements(false);
  return nest.statements.size() == count ? dependences : find_dependences(nest, {}, limit);
}

} // namespace cleave
