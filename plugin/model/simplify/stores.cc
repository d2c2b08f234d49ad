#include "model/simplify/stores.h"

#include <algorithm>

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Logic = Statement::Logic;

// A junction under a predicate of its own may be false whatever its operands are.
bool is(const Nest &nest, StatementId id, Logic logic) {
  return id != none && nest.statements[id].logic == logic && nest.statements[id].predicate == none;
}

bool implies(const Nest &nest, StatementId premise, StatementId conclusion) {
  while (premise != conclusion && is(nest, premise, Logic::And))
    premise = nest.statements[premise].operands[0];
  return conclusion == none || premise == conclusion;
}

// The predicate that holds just where A or B does, if the nest has it.
std::optional<StatementId> either(const Nest &nest, StatementId a, StatementId b) {
  const auto operand = [&](StatementId id, unsigned i) { return nest.statements[id].operands[i]; };
  const auto are_opposite = [&](StatementId x, StatementId y) {
    return (is(nest, x, Logic::Not) && operand(x, 0) == y) ||
           (is(nest, y, Logic::Not) && operand(y, 0) == x);
  };
  if (implies(nest, a, b))
    return b;
  if (implies(nest, b, a))
    return a;
  if (are_opposite(a, b))
    return StatementId(none);
  if (is(nest, a, Logic::And) && is(nest, b, Logic::And) && operand(a, 0) == operand(b, 0) &&
      are_opposite(operand(a, 1), operand(b, 1)))
    return operand(a, 0);
  return std::nullopt;
}

// Whether they move values of one type to or from the same bytes.
bool are_twins(const Statement &a, const Statement &b) {
  const Access &x = a.access;
  const Access &y = b.access;
  return a.loop == b.loop && a.type == b.type && x.object == y.object && x.offset == y.offset &&
         x.size == y.size;
}

// Whether A and B, in one iteration, are a constant apart that keeps them clear of each other.
bool are_neighbours(const Access &a, const Access &b) {
  const Polynomial distance = b.offset - a.offset;
  return a.object == b.object && distance.is_constant() &&
         (distance.constant() >= a.size || -distance.constant() >= b.size);
}

// A store, the next one to its element, and the loads of that element between them.
struct Pair {
  StatementId first, second;
  std::vector<StatementId> readers;
};

// Empty if anything else may touch the element first, or an inner loop comes first.
std::optional<Pair> pair_from(const Nest &nest, StatementId first) {
  const Statement &store = nest.statements[first];
  if (store.kind != Kind::Store || store.loop == none || !store.access.affine())
    return std::nullopt;
  Pair pair{first, none, {}};
  for (const StatementId id : IdRange<StatementId>(first + 1, nest.statements.size())) {
    const Statement &it = nest.statements[id];
    if (it.loop != store.loop)
      return std::nullopt;
    if (it.kind == Kind::Store && are_twins(store, it)) {
      pair.second = id;
      return pair;
    }
    // A truth value may also serve as a predicate, which must be false where its load is skipped.
    if (it.kind == Kind::Load && are_twins(store, it) && !it.work.is_truth &&
        implies(nest, it.predicate, store.predicate))
      pair.readers.push_back(id);
    else if ((nest.may_conflict(first, id) || nest.may_conflict(id, first)) &&
             !are_neighbours(store.access, it.access))
      return std::nullopt;
  }
  return std::nullopt;
}

// Arithmetic that only a lost store needed would go too, and its exception flags with it.
bool is_needed_anyway(const Nest &nest, const Pair &pair) {
  const StatementId value = nest.statements[pair.first].operands[0];
  const auto uses = [&](const Statement &it) {
    return &it != &nest.statements[pair.first] &&
           std::count(it.operands.begin(), it.operands.end(), value);
  };
  return !pair.readers.empty() || nest.statements[value].kind != Kind::Compute ||
         std::any_of(nest.statements.begin(), nest.statements.end(), uses);
}

bool merge(Nest &nest, const Pair &pair, const SelectMaker &make_select) {
  const Statement first = nest.statements[pair.first];
  const Statement second = nest.statements[pair.second];
  const std::optional<StatementId> predicate = either(nest, first.predicate, second.predicate);
  const bool is_overwritten = predicate == second.predicate;
  // The one store must be right wherever either ran last.
  const bool keeps_second = is_overwritten || second.access.claims_no_more_than(first.access);
  if (!predicate || (is_overwritten && !is_needed_anyway(nest, pair)) ||
      !(keeps_second || first.access.claims_no_more_than(second.access)))
    return false;

  std::vector<StatementId> order;
  for (const StatementId id : nest.statement_ids()) {
    if (id == pair.second && !is_overwritten)
      order.emplace_back(nest.statements.size());
    if (id != pair.first && !std::count(pair.readers.begin(), pair.readers.end(), id))
      order.push_back(id);
  }
  if (!is_overwritten) {
    Statement select = make_select(second.type);
    select.loop = second.loop;
    select.operands = {second.predicate, second.operands[0], first.operands[0]};
    nest.statements[pair.second].operands[0] = StatementId(nest.statements.size());
    nest.statements.push_back(std::move(select));
  }
  Statement &merged = nest.statements[pair.second];
  if (!keeps_second) {
    merged.access = first.access;
    merged.source = first.source;
  }
  merged.predicate = *predicate;
  merged.work.frequency =
      *predicate == none ? 1 : std::max(first.work.frequency, second.work.frequency);
  merged.access.id = nest.combine_conflicts(first.access.id, second.access.id);
  for (Statement &statement : nest.statements)
    for (const StatementId reader : pair.readers)
      std::replace(statement.operands.begin(), statement.operands.end(), reader, first.operands[0]);
  nest.rearrange(order);
  return true;
}

} // namespace

void merge_stores(Nest &nest, const SelectMaker &make_select) {
  const auto merges = [&](StatementId id) {
    const std::optional<Pair> pair = pair_from(nest, id);
    return pair && merge(nest, *pair, make_select);
  };
  // One merge may allow an earlier one, as the inner arms of an `else if` do.
  for (StatementId id(0); id < nest.statements.size();)
    id = StatementId(merges(id) ? 0 : id + 1);
}

} // namespace cleave
