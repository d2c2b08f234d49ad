#include "model/domain.h"

#include <algorithm>

namespace cleave {

std::vector<Affine> own_bounds(const Nest &nest, LoopId loop) {
  const Affine counter = Affine::variable(nest.loops[loop].counter);
  std::vector<Affine> rows{counter - nest.loops[loop].lower, nest.loops[loop].upper - counter};
  rows.insert(rows.end(), nest.loops[loop].limits.begin(), nest.loops[loop].limits.end());
  return rows;
}

std::vector<Affine> bounds_of(const Nest &nest, LoopId loop) {
  std::vector<Affine> rows;
  for (const LoopId around : nest.chain(loop))
    for (const Affine &row : own_bounds(nest, around))
      rows.push_back(row);
  return rows;
}

Variable twin(const Nest &nest, Variable variable) {
  const Symbol &symbol = nest.symbols[variable];
  if (symbol.kind == Symbol::Kind::StripStart)
    return nest.symbols.size() + nest.loops.size() + symbol.loop;
  return symbol.kind == Symbol::Kind::Counter ? nest.symbols.size() + symbol.loop : variable;
}

Affine twin(const Nest &nest, const Affine &affine) {
  return affine.renamed([&](Variable variable) { return twin(nest, variable); });
}

System pair_domain(const Nest &nest, StatementId a, const std::vector<Affine> &extra_a,
                   StatementId b, const std::vector<Affine> &extra_b) {
  System system;
  for (const Affine &row : bounds_of(nest, nest.statements[a].loop))
    system.require_nonnegative(row);
  for (const Affine &row : extra_a)
    system.require_nonnegative(row);
  for (const Affine &row : bounds_of(nest, nest.statements[b].loop))
    system.require_nonnegative(twin(nest, row));
  for (const Affine &row : extra_b)
    system.require_nonnegative(twin(nest, row));
  return system;
}

void add_facts(const Nest &nest, System &system, bool with_type_limits) {
  std::vector<bool> mentioned(nest.symbols.size());
  const auto note = [&](const Affine &row) {
    for (const auto &term : row.terms())
      if (term.variable < mentioned.size())
        mentioned[term.variable] = true;
  };
  std::for_each(system.inequalities().begin(), system.inequalities().end(), note);
  std::for_each(system.equalities().begin(), system.equalities().end(), note);

  const auto &facts = nest.facts.inequalities();
  std::vector<bool> added(facts.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t i = 0; i < facts.size(); i++) {
      const auto &terms = facts[i].terms();
      if (added[i] || std::none_of(terms.begin(), terms.end(),
                                   [&](const auto &term) { return mentioned[term.variable]; }))
        continue;
      system.require_nonnegative(facts[i]);
      note(facts[i]);
      added[i] = grew = true;
    }
  }

  const Integer modest = Integer::power_of_two(20);
  for (Variable variable = 0; variable < mentioned.size(); variable++) {
    const Symbol &symbol = nest.symbols[variable];
    if (!mentioned[variable] ||
        (symbol.kind != Symbol::Kind::Input && symbol.kind != Symbol::Kind::Element))
      continue;
    if (with_type_limits || abs(symbol.least) < modest)
      system.require_nonnegative(Affine::variable(variable) - Affine(symbol.least));
    if (with_type_limits || abs(symbol.most) < modest)
      system.require_nonnegative(Affine(symbol.most) - Affine::variable(variable));
  }
}

bool proved_empty(const System &system, SolverLimit &limit) {
  return limit.ask([&](Budget &budget) { return solve(system, budget); }) == Feasibility::Empty;
}

bool is_covered(const Nest &nest, const System &system,
                const std::vector<std::vector<Affine>> &parts, SolverLimit &limit,
                std::size_t next) {
  if (next == parts.size())
    return false;
  // What a part leaves breaks one of its rows, and none before that one.
  System within = system;
  for (const Affine &row : parts[next]) {
    if (std::count(within.inequalities().begin(), within.inequalities().end(), row))
      continue;
    System outside = within;
    outside.require_nonnegative(-row - Affine(1));
    System with_facts = outside;
    add_facts(nest, with_facts, false);
    if (!proved_empty(with_facts, limit) &&
        (limit.reached() || !is_covered(nest, outside, parts, limit, next + 1)))
      return false;
    within.require_nonnegative(row);
  }
  return true;
}

std::optional<Polynomial> diagonal_left_out(const Nest &nest, StatementId predicate) {
  using Logic = Statement::Logic;
  bool is_inverted = false;
  for (StatementId id = predicate; id != none && nest.statements[id].predicate == none;) {
    const Statement &test = nest.statements[id];
    if (test.logic == (is_inverted ? Logic::Equal : Logic::Unequal) && nest.loops_in(test.rows[0]))
      return test.rows[0];
    is_inverted ^= test.logic == Logic::Not;
    id = test.logic == Logic::Not || test.logic == Logic::Same ? test.operands[0] : none;
  }
  return std::nullopt;
}

} // namespace cleave
