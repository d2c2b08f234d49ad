// Small models for the unit tests, written much as the loops would be.
#pragma once

#include "model/simplify/overlap.h"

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
    current_ = nest.add_loop(current_);
    Loop &made = nest.loops[current_];
    made.lower = *lower.as_affine();
    made.upper = *upper.as_affine();
    return Polynomial::variable(made.counter);
  }
  void end_loop() { current_ = nest.loops[current_].parent; }

  // An operation on floats that takes three cycles.
  StatementId compute(std::vector<StatementId> operands) {
    const StatementId id = add(Statement::Kind::Compute, std::move(operands));
    nest.statements[id].work.slots = 1;
    nest.statements[id].work.latency = 3;
    return id;
  }

  // Starts a variable for the next loop to carry.
  CarriedId init(std::vector<StatementId> operands = {}) {
    const CarriedId variable(nest.variables++);
    carriers_.emplace_back(nest.loops.size());
    use(Statement::Kind::Init, variable, std::move(operands));
    return variable;
  }
  StatementId read(CarriedId variable) { return use(Statement::Kind::Read, variable, {}); }
  StatementId update(CarriedId variable, StatementId value) {
    return use(Statement::Kind::Update, variable, {value});
  }
  StatementId final(CarriedId variable) { return use(Statement::Kind::Final, variable, {}); }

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
  StatementId add(Statement::Kind kind, std::vector<StatementId> operands) {
    Statement &statement = nest.statements.emplace_back();
    statement.kind = kind;
    statement.loop = current_;
    statement.operands = std::move(operands);
    statement.type = TypeId(0);
    statement.work.in_lanes = statement.work.is_floating = true;
    return StatementId(nest.statements.size() - 1);
  }

  StatementId use(Statement::Kind kind, CarriedId variable, std::vector<StatementId> operands) {
    const StatementId id = add(kind, std::move(operands));
    nest.statements[id].variable = variable;
    nest.statements[id].carrier = carriers_[variable];
    return id;
  }

  StatementId access(Statement::Kind kind, unsigned object, const Polynomial &index,
                     std::vector<StatementId> operands) {
    const StatementId id = add(kind, std::move(operands));
    Statement &statement = nest.statements[id];
    statement.work.slots = 1;
    statement.access.object = ObjectId(object);
    statement.access.offset = index * Polynomial(element);
    statement.access.size = element;
    statement.access.id = AccessId(accesses_++);
    return id;
  }

  LoopId current_ = none;
  unsigned accesses_ = 0;
  std::vector<LoopId> carriers_; // By variable.
};

} // namespace cleave
