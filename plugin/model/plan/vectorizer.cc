#include "model/plan/vectorizer.h"

#include <algorithm>
#include <cstdlib>

namespace cleave {
namespace {

// The statements that use VALUE, once for each use.
std::vector<StatementId> users_of(const Nest &nest, StatementId value) {
  std::vector<StatementId> users;
  for (const StatementId id : IdRange<StatementId>(value + 1, nest.statements.size())) {
    const Statement &statement = nest.statements[id];
    users.insert(users.end(),
                 std::count(statement.operands.begin(), statement.operands.end(), value) +
                     (statement.predicate == value),
                 id);
  }
  return users;
}

// By statement: its step in LOOP, or none.
std::vector<StepId> steps_in(const Context &context, const Layout &layout, NodeId loop) {
  std::vector<StepId> steps(context.nest().statements.size());
  for (const StepId id : layout.steps(loop))
    steps[layout.step(id).statement] = id;
  return steps;
}

bool blocks(const Context &context, const Layout &layout, NodeId loop, const Dependence &dependence,
            const std::vector<StepId> &steps) {
  const Nest &nest = context.nest();
  const DimId dim = layout.node(loop).dim;
  const bool has_copies = layout.site(loop).jammed != 0;
  if (!dependence.through_memory()) {
    const StatementId update =
        nest.statements[dependence.source].writes() ? dependence.source : dependence.sink;
    const std::vector<StatementId> &values = nest.statements[update].operands;
    return dependence.source != dependence.sink && !is_reduction(nest, update) &&
           (values.empty() || !nest.statements[values[0]].work.adds_lanes_in_turn);
  }
  const long lanes = context.machine().vector_bytes / nest.statements[dependence.sink].work.bytes;
  const std::optional<long> distance = context.distance(dependence, dim);
  if (distance.value_or(0) >= lanes)
    return false;
  const auto is_contiguous = [&](StatementId id) {
    return std::abs(context.stride(id, dim).value_or(0)) == nest.statements[id].access.size;
  };
  return has_copies || steps[dependence.source] >= steps[dependence.sink] ||
         !(distance || (is_contiguous(dependence.source) && is_contiguous(dependence.sink)));
}

} // namespace

std::vector<const Dependence *> carried_by(const Context &context, const Layout &layout,
                                           NodeId loop) {
  const std::vector<StepId> steps = steps_in(context, layout, loop);
  const DimSet own = only(layout.node(loop).dim);
  std::vector<const Dependence *> carried;
  for (const Dependence &it : context.dependences(layout, loop))
    if (((it.less | it.greater) & own) && is_active(it, layout.site(loop).open & ~own) &&
        steps[it.source] != none && steps[it.sink] != none)
      carried.push_back(&it);
  return carried;
}

bool has_vector_form(const Context &context, StatementId id, DimId dim) {
  const Statement &statement = context.nest().statements[id];
  if (!statement.work.vectorizable || (statement.predicate != none && !statement.work.maskable))
    return false;
  if (!statement.accesses_memory())
    return true;
  const std::optional<long> stride = context.stride(id, dim);
  if (statement.predicate != none)
    return stride && *stride == statement.access.size;
  return !statement.writes() || (statement.access.affine() && stride != 0);
}

bool is_reduction(const Nest &nest, StatementId update) {
  const auto read =
      std::find_if(nest.statements.begin(), nest.statements.end(), [&](const Statement &it) {
        return it.kind == Statement::Kind::Read && it.variable == nest.statements[update].variable;
      });
  if (read == nest.statements.end())
    return true;
  // Follows the value from Read to Update. Besides the next operation, only a choice between the
  // old value and the new may use it.
  unsigned operation = 0;
  for (StatementId value(read - nest.statements.begin());;) {
    std::vector<StatementId> users = users_of(nest, value);
    if (users.size() == 2 && nest.statements[users[1]].work.reduction == Work::choice)
      users.pop_back();
    if (users.size() != 1)
      return false;
    value = users[0];
    if (value == update)
      return operation != 0;
    const unsigned next = nest.statements[value].work.reduction;
    if (next == Work::choice || next == Work::copy)
      continue;
    if (!next || (operation && next != operation))
      return false;
    operation = next;
  }
}

bool is_sum_in_order(const Nest &nest, StatementId id) {
  const Statement &sum = nest.statements[id];
  if (!sum.work.is_float_sum || sum.predicate != none)
    return false;
  const std::vector<StatementId> users = users_of(nest, id);
  if (users.size() != 1 || nest.statements[users[0]].kind != Statement::Kind::Update)
    return false;
  return std::any_of(sum.operands.begin(), sum.operands.end(), [&](StatementId operand) {
    return nest.statements[operand].variable == nest.statements[users[0]].variable &&
           users_of(nest, operand).size() == 1;
  });
}

std::optional<Obstacle> vectorizer_obstacle(const Context &context, const Layout &layout,
                                            NodeId loop) {
  const DimId dim = layout.node(loop).dim;
  const std::vector<StepId> steps = steps_in(context, layout, loop);
  // The copies of the groups around it are all in its body.
  const DimSet serial = layout.site(loop).open & ~layout.site(loop).jammed & ~only(dim);
  for (const Dependence &it : context.dependences(layout, loop))
    if (((it.less | it.greater) & only(dim)) && is_active(it, serial) && steps[it.source] != none &&
        steps[it.sink] != none && blocks(context, layout, loop, it, steps))
      return Obstacle{&it, none};
  for (const StepId step : layout.steps(loop))
    if (const StatementId id = layout.step(step).statement;
        (context.varies(id) & only(dim)) && !has_vector_form(context, id, dim))
      return Obstacle{nullptr, id};
  return std::nullopt;
}

} // namespace cleave
