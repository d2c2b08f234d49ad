// Small models for the unit tests, written much as the loops would be.
#pragma once

#include "model/simplify/overlap.h"
#include "model/schedule/schedule.h"

namespace cleave {

class NestBuilder {
public:
  static constexpr unsigned long steps = 20000;
  static constexpr long element = 4;

  NestBuilder() : assumptions(nest, limit) {}

  Polynomial input(const std::string &name, const Integer &least = -Integer::power_of_two(31),
                   const Integer &most = Integer::power_of_two(31) - 1) {
    Symbol symbol;
    symbol.name = name;
    symbol.least = least;
    symbol.most = most;
    nest.symbols.push_back(symbol);
    return Polynomial::variable(nest.symbols.size() - 1);
  }

  // Opens a loop inside the current one, and returns its counter.
  Polynomial loop(const Polynomial &lower, const Polynomial &upper) {
    Loop made;
    made.parent = current_;
    made.depth = nest.chain(current_).size();
    made.counter = nest.symbols.size();
    made.lower = *lower.as_affine();
    made.upper = *upper.as_affine();
    current_ = nest.loops.size();
    nest.loops.push_back(made);
    Symbol symbol;
    symbol.kind = Symbol::Kind::Counter;
    symbol.name = "i" + std::to_string(current_);
    symbol.loop = current_;
    nest.symbols.push_back(symbol);
    return Polynomial::variable(made.counter);
  }

  StatementId load(unsigned object, const Polynomial &index) {
    return access(Statement::Kind::Load, object, index, {});
  }
  StatementId store(unsigned object, const Polynomial &index, StatementId value) {
    return access(Statement::Kind::Store, object, index, {value});
  }

  // Finds the subscripts. Any two objects may overlap unless the guard says otherwise.
  void finish() {
    nest.conflicts.assign(accesses_, std::vector<bool>(accesses_, true));
    resolve_overlaps(nest, assumptions, false);
    assumptions.publish();
  }

  Nest nest;
  SolverLimit limit{{steps, 1000 * steps}};
  Assumptions assumptions;

private:
  StatementId access(Statement::Kind kind, unsigned object, const Polynomial &index,
                     std::vector<StatementId> operands) {
    Statement statement;
    statement.kind = kind;
    statement.loop = current_;
    statement.operands = std::move(operands);
    statement.type = 0;
    statement.access.object = object;
    statement.access.offset = index * Polynomial(element);
    statement.access.size = element;
    statement.access.id = accesses_++;
    nest.statements.push_back(statement);
    return nest.statements.size() - 1;
  }

  LoopId current_ = none;
  unsigned accesses_ = 0;
};

inline Node loop_over(LoopId loop, const std::vector<StatementId> &statements) {
  Node node = make_loop(loop, {});
  for (const StatementId id : statements)
    node.children.push_back(make_step(id));
  return node;
}

} // namespace cleave
