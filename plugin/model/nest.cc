#include "model/nest.h"

#include <algorithm>

namespace cleave {

std::vector<StatementId> Statement::inputs() const {
  std::vector<StatementId> all = operands;
  if (predicate != none)
    all.push_back(predicate);
  return all;
}

LoopId Nest::add_loop(LoopId parent) {
  const LoopId id(loops.size());
  Loop &loop = loops.emplace_back();
  loop.parent = parent;
  loop.depth = parent == none ? 0 : loops[parent].depth + 1;
  loop.source = id;
  const auto add_symbol = [&](Symbol::Kind kind, const char *prefix) {
    Symbol &symbol = symbols.emplace_back();
    symbol.kind = kind;
    symbol.name = prefix + std::to_string(id);
    symbol.loop = id;
    return static_cast<Variable>(symbols.size() - 1);
  };
  loop.counter = add_symbol(Symbol::Kind::Counter, "i");
  loop.strip_start = add_symbol(Symbol::Kind::StripStart, "first_i");
  return id;
}

std::vector<LoopId> Nest::chain(LoopId loop) const {
  std::vector<LoopId> around;
  for (; loop != none; loop = loops[loop].parent)
    around.push_back(loop);
  std::reverse(around.begin(), around.end());
  return around;
}

LoopSet Nest::chain_set(LoopId loop) const {
  LoopSet around = 0;
  for (; loop != none; loop = loops[loop].parent)
    around |= only(loop);
  return around;
}

std::vector<LoopId> Nest::common_loops(StatementId a, StatementId b) const {
  const LoopSet around_b = chain_set(statements[b].loop);
  LoopId loop = statements[a].loop;
  while (loop != none && !(around_b & only(loop)))
    loop = loops[loop].parent;
  return chain(loop);
}

LoopSet Nest::loops_in(const Polynomial &polynomial) const {
  LoopSet found = 0;
  for (const auto &[monomial, coefficient] : polynomial.terms())
    for (const Variable variable : monomial)
      found |= symbols[variable].kind == Symbol::Kind::Counter ? only(symbols[variable].loop)
                                                               : symbols[variable].varies;
  return found;
}

bool Nest::has_symbol(const Polynomial &polynomial, Symbol::Kind kind) const {
  for (const auto &[monomial, coefficient] : polynomial.terms())
    for (const Variable variable : monomial)
      if (symbols[variable].kind == kind)
        return true;
  return false;
}

bool Nest::has_scanned_element(const Polynomial &polynomial) const {
  const std::vector<Variable> all = polynomial.variables();
  return std::any_of(all.begin(), all.end(), [&](Variable it) {
    return symbols[it].kind == Symbol::Kind::Element &&
           symbols[symbols[it].operands[0].variables()[0]].origin == Symbol::Origin::Scan;
  });
}

bool Nest::is_plain(const Polynomial &polynomial) const {
  return !has_symbol(polynomial, Symbol::Kind::Piecewise) &&
         !has_symbol(polynomial, Symbol::Kind::Element);
}

bool Nest::is_linear_in_counters(const Polynomial &polynomial) const {
  const auto is_counter = [&](Variable it) { return symbols[it].kind == Symbol::Kind::Counter; };
  return std::all_of(polynomial.terms().begin(), polynomial.terms().end(), [&](const auto &term) {
    return std::count_if(term.first.begin(), term.first.end(), is_counter) <= 1;
  });
}

const RowTable *Nest::table_of(ObjectId object) const {
  const auto found = std::find_if(tables.begin(), tables.end(),
                                  [&](const RowTable &table) { return table.rows == object; });
  return found == tables.end() ? nullptr : &*found;
}

bool Nest::may_conflict(StatementId earlier, StatementId later) const {
  const Statement &a = statements[earlier];
  const Statement &b = statements[later];
  return a.accesses_memory() && b.accesses_memory() && (a.writes() || b.writes()) &&
         conflicts[a.access.id][b.access.id];
}

AccessId Nest::combine_conflicts(AccessId a, AccessId b) {
  std::vector<bool> row;
  for (unsigned other = 0; other < conflicts.size(); other++)
    row.push_back(conflicts[a][other] || conflicts[b][other] || other == b);
  row.push_back(conflicts[a][a] || conflicts[b][b]);
  for (unsigned other = 0; other < conflicts.size(); other++)
    conflicts[other].push_back(conflicts[other][a] || conflicts[other][b] || other == b);
  conflicts.push_back(row);
  return AccessId(conflicts.size() - 1);
}

std::optional<Integer> Nest::stride(const Access &access, LoopId loop) const {
  if (!access.affine())
    return std::nullopt;
  const Polynomial step = access.offset.coefficient(loops[loop].counter);
  if (!step.is_constant())
    return std::nullopt;
  return step.constant();
}

Variable Nest::derive(const Polynomial &dividend, const Integer &divisor) {
  for (Variable known = 0; known < symbols.size(); known++)
    if (symbols[known].kind == Symbol::Kind::Derived && symbols[known].divisor == divisor &&
        symbols[known].dividend == dividend)
      return known;

  Symbol symbol;
  symbol.kind = Symbol::Kind::Derived;
  symbol.dividend = dividend;
  symbol.divisor = divisor;
  symbol.name = "(" + dividend.to_string([&](Variable v) { return symbols[v].name; }) + ")";
  if (divisor != 1)
    symbol.name += "/" + divisor.to_string();
  const Variable made = symbols.size();
  symbols.push_back(symbol);
  if (divisor != 1) {
    const Affine remainder = *linearise(dividend) - Affine::variable(made, divisor);
    facts.require_nonnegative(remainder);
    facts.require_nonnegative(Affine(divisor - 1) - remainder);
  }
  return made;
}

std::optional<Affine> Nest::linearise(const Polynomial &polynomial) {
  Affine sum;
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    if (monomial.empty()) {
      sum += Affine(coefficient);
    } else if (monomial.size() == 1) {
      sum += Affine::variable(monomial[0], coefficient);
    } else {
      const Polynomial product = Polynomial::term(monomial, 1);
      if (loops_in(product))
        return std::nullopt;
      sum += Affine::variable(derive(product, 1), coefficient);
    }
  }
  return sum;
}

Polynomial Nest::expand(const Affine &affine) const {
  Polynomial sum = affine.constant();
  for (const auto &[variable, coefficient] : affine.terms()) {
    const Symbol &symbol = symbols[variable];
    const bool product = symbol.kind == Symbol::Kind::Derived && symbol.divisor == 1;
    sum += (product ? symbol.dividend : Polynomial::variable(variable)) * Polynomial(coefficient);
  }
  return sum;
}

void Nest::rearrange(const std::vector<StatementId> &order) {
  std::vector<StatementId> number(statements.size(), none);
  std::vector<Statement> kept;
  for (const StatementId old : order) {
    number[old] = StatementId(kept.size());
    kept.push_back(std::move(statements[old]));
  }
  const auto renumber = [&](StatementId &id) { id = id == none ? none : number[id]; };
  for (Statement &statement : kept) {
    std::for_each(statement.operands.begin(), statement.operands.end(), renumber);
    renumber(statement.predicate);
  }
  for (Loop &loop : loops) {
    renumber(loop.entered);
    renumber(loop.gate);
    renumber(loop.continues);
  }
  statements = std::move(kept);
}

void Nest::remove_dead_statements(bool keep_entries) {
  std::vector<bool> live(statements.size());
  std::vector<StatementId> pending;
  const auto need = [&](StatementId id) {
    if (!live[id])
      pending.push_back(id);
    live[id] = true;
  };
  for (const StatementId id : statement_ids())
    if ((statements[id].has_effect() && !statements[id].accesses_variable()) ||
        statements[id].access.preloaded)
      need(id);
  for (const Loop &loop : loops)
    if (keep_entries && loop.entered != none)
      need(loop.entered);
  while (!pending.empty()) {
    const Statement &statement = statements[pending.back()];
    pending.pop_back();
    for (const StatementId input : statement.inputs())
      need(input);
    if (statement.accesses_variable() && !statement.writes())
      for (const StatementId id : statement_ids())
        if (statements[id].variable == statement.variable && statements[id].writes())
          need(id);
  }
  std::vector<StatementId> order;
  for (const StatementId id : statement_ids())
    if (live[id])
      order.push_back(id);
  rearrange(order);
}

} // namespace cleave
