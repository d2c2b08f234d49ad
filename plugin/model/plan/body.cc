#include "model/plan/body.h"

#include <algorithm>

namespace cleave {
namespace {

// The statements that use VALUE, once for each use.
std::vector<StatementId> users_of(const Nest &nest, StatementId value) {
  std::vector<StatementId> users;
  for (StatementId id = value + 1; id < nest.statements.size(); id++) {
    const Statement &statement = nest.statements[id];
    users.insert(users.end(),
                 std::count(statement.operands.begin(), statement.operands.end(), value) +
                     (statement.predicate == value),
                 id);
  }
  return users;
}

bool blocks(const Body &body, const Dependence &dependence) {
  const Nest &nest = body.context.nest;
  const unsigned source = body.leaf_of[dependence.source];
  const unsigned sink = body.leaf_of[dependence.sink];
  if (!dependence.through_memory())
    return source != sink && (body.unrolled || !is_reduction(nest, dependence.source));
  const long lanes = body.context.machine.vector_bytes / body.statement(sink).work.bytes;
  if (dependence.distance(nest.loops[body.loop].depth).value_or(0) >= lanes)
    return false;
  const auto contiguous = [&](unsigned leaf) {
    const Access &access = body.statement(leaf).access;
    return abs(nest.stride(access, body.loop).value_or(0)) == access.size;
  };
  return body.unrolled || source >= sink ||
         !(dependence.distance(nest.loops[body.loop].depth) ||
           (contiguous(source) && contiguous(sink)));
}

} // namespace

Body::Body(const Context &context, const Storage &storage, unsigned first, std::size_t depth)
    : context(context), storage(storage), first(first), end(first), depth(depth),
      loop(storage.leaves[first].path[depth]->loop), leaf_of(context.nest.statements.size(), none) {
  const Node *node = storage.leaves[first].path[depth];
  for (; end < storage.leaves.size(); end++) {
    const Leaf &leaf = storage.leaves[end];
    if (leaf.path.size() <= depth || leaf.path[depth] != node)
      break;
    leaf_of[leaf.statement()] = end;
    unrolled |= leaf.path.back()->unrolled;
  }
  const LoopSet open = storage.leaves[first].open_loops(depth);
  for (const Dependence &dependence : context.dependences)
    if (((dependence.less | dependence.greater) & only(loop)) && active(dependence, open) &&
        leaf_of[dependence.source] != none && leaf_of[dependence.sink] != none)
      carried.push_back(&dependence);
}

double Body::copies(unsigned leaf, LoopSet loops) const {
  double count = 1;
  const std::vector<const Node *> &path = storage.leaves[leaf].path;
  for (std::size_t i = depth + 1; i < path.size(); i++)
    if (path[i]->unrolled && (loops & only(path[i]->loop)))
      count *= path[i]->width;
  return count;
}

bool has_vector_form(const Nest &nest, const Statement &statement, LoopId loop) {
  if (!statement.work.vectorizable || (statement.predicate != none && !statement.work.maskable))
    return false;
  if (!statement.accesses_memory())
    return true;
  const std::optional<Integer> stride = nest.stride(statement.access, loop);
  if (statement.predicate != none)
    return stride && *stride == statement.access.size;
  return !statement.writes() || (statement.access.affine() && stride != Integer(0));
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
  for (StatementId value = read - nest.statements.begin();;) {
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

std::optional<Obstacle> vector_obstacle(const Body &body) {
  for (const Dependence *dependence : body.carried)
    if (blocks(body, *dependence))
      return Obstacle{dependence, none};
  for (unsigned leaf = body.first; leaf < body.end; leaf++)
    if ((body.varies(leaf) & only(body.loop)) &&
        !has_vector_form(body.context.nest, body.statement(leaf), body.loop))
      return Obstacle{nullptr, body.storage.leaves[leaf].statement()};
  return std::nullopt;
}

} // namespace cleave
