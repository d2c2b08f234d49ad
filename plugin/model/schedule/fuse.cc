#include "model/schedule/fuse.h"

#include <algorithm>

#include "model/schedule/layout.h"
#include "model/schedule/substitute.h"

namespace cleave {
namespace {

bool counts_through(const Node &node, DimId dim) {
  return node.dim == dim ||
         std::any_of(node.children.begin(), node.children.end(),
                     [&](const Schedule &child) { return counts_through(*child, dim); });
}

// The looser of each pair of bounds; empty unless all are a constant apart.
std::vector<Affine> hull(const std::vector<Affine> &first, const std::vector<Affine> &second) {
  if (first.size() != second.size())
    return {};
  std::vector<Affine> rows;
  for (std::size_t i = 0; i < first.size(); i++) {
    const Affine gap = first[i] - second[i];
    if (!gap.is_constant())
      return {};
    rows.push_back(gap.constant() >= 0 ? first[i] : second[i]);
  }
  return rows;
}

// The body of LOOP under a test of each bound that is tighter than the one in ROWS.
Schedule body_within(const Node &loop, const std::vector<Affine> &rows) {
  Schedule body = make_sequence(loop.children);
  for (std::size_t i = 0; i < rows.size(); i++) {
    if (rows[i] == loop.rows[i])
      continue;
    Node test;
    test.kind = Node::Kind::Split;
    test.rows = {loop.rows[i]};
    body = with_children(test, {body, make_sequence({})});
  }
  return body;
}

// Sorts STEPS into those that need nothing of LOOP and those that do.
std::pair<std::vector<Step>, std::vector<Step>>
ahead_and_behind(const Nest &nest, const std::vector<Step> &steps, const Schedule &loop) {
  std::vector<StatementId> late;
  const Layout layout(loop);
  for (const StepId id : layout.steps())
    late.push_back(layout.step(id).statement);

  std::pair<std::vector<Step>, std::vector<Step>> sorted;
  for (const Step &step : steps) {
    const Statement &statement = nest.statements[step.statement];
    const std::vector<StatementId> inputs = statement.inputs();
    const bool waits = std::any_of(late.begin(), late.end(), [&](StatementId other) {
      return std::count(inputs.begin(), inputs.end(), other) ||
             (statement.accesses_variable() &&
              statement.variable == nest.statements[other].variable) ||
             (statement.writes() && nest.may_conflict(other, step.statement));
    });
    (waits ? sorted.second : sorted.first).push_back(step);
    if (waits)
      late.push_back(step.statement);
  }
  return sorted;
}

} // namespace

Schedule fuse(const Nest &nest, const Node &parent, unsigned index, long shift, DimSet cut) {
  const std::vector<Schedule> &body = parent.children;
  unsigned next = index + 1;
  std::vector<Step> between;
  if (next < body.size() && body[next]->kind == Node::Kind::Block)
    between = body[next++]->steps;
  if (next >= body.size() || body[next]->kind != Node::Kind::For)
    return nullptr;

  const Node &first = *body[index];
  const DimId other = body[next]->dim;
  const bool moves = other != first.dim || shift != 0;
  if ((moves && (cut & (only(first.dim) | only(other)))) ||
      (other != first.dim && counts_through(*body[next], first.dim)))
    return nullptr;
  const Schedule second = substitute(
      nest, *body[next], other, Affine::variable(variable_of(nest, first.dim)) - shift, first.dim);

  Node joined = first;
  joined.rows = hull(first.rows, second->rows);
  if (joined.rows.empty())
    return nullptr;
  auto [ahead, behind] = ahead_and_behind(nest, between, body[index]);
  std::vector<Schedule> children(body.begin(), body.begin() + index);
  children.push_back(make_block(std::move(ahead)));
  children.push_back(
      with_children(joined, {body_within(first, joined.rows), body_within(*second, joined.rows)}));
  children.push_back(make_block(std::move(behind)));
  children.insert(children.end(), body.begin() + next + 1, body.end());
  return with_children(parent, children);
}

} // namespace cleave
