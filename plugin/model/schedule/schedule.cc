#include "model/schedule/schedule.h"

#include <algorithm>
#include <utility>

#include "model/domain.h"

namespace cleave {
namespace {

void append(std::vector<Schedule> &body, const Schedule &node) {
  if (node->kind == Node::Kind::Sequence) {
    for (const Schedule &child : node->children)
      append(body, child);
  } else if (node->kind != Node::Kind::Block) {
    body.push_back(node);
  } else if (!body.empty() && body.back()->kind == Node::Kind::Block) {
    std::vector<Step> steps = body.back()->steps;
    steps.insert(steps.end(), node->steps.begin(), node->steps.end());
    body.back() = make_block(std::move(steps));
  } else if (!node->steps.empty()) {
    body.push_back(node);
  }
}

// The body of LOOP, whose first statement is NEXT. Leaves NEXT behind its last.
std::vector<Schedule> source_body(const Nest &nest, LoopId loop, StatementId &next) {
  std::vector<Schedule> body;
  std::vector<Step> steps;
  while (next < nest.statements.size()) {
    const Statement &statement = nest.statements[next];
    if (statement.kind == Statement::Kind::Invariant) {
      ++next;
    } else if (statement.loop == loop) {
      steps.push_back({next++, {}});
    } else if (loop == none || (nest.chain_set(statement.loop) & only(loop))) {
      const LoopId inner = nest.chain(statement.loop)[nest.chain(loop).size()];
      Node shape;
      shape.kind = Node::Kind::For;
      shape.dim = dim_of(inner);
      shape.rows = own_bounds(nest, inner);
      body.push_back(make_block(std::exchange(steps, {})));
      body.push_back(with_children(shape, source_body(nest, inner, next)));
    } else {
      break;
    }
  }
  body.push_back(make_block(std::move(steps)));
  return body;
}

} // namespace

DimSet dims_in(const Nest &nest, const Affine &form) {
  DimSet dims = 0;
  for (const Term &term : form.terms())
    if (const Symbol &symbol = nest.symbols[term.variable]; symbol.kind == Symbol::Kind::Counter)
      dims |= only(symbol.loop);
  return dims;
}

DimSet starts_in(const Nest &nest, const std::vector<Affine> &rows) {
  DimSet dims = 0;
  for (const Affine &row : rows)
    for (const Term &term : row.terms())
      if (const Symbol &it = nest.symbols[term.variable]; it.kind == Symbol::Kind::StripStart)
        dims |= only(it.loop);
  return dims;
}

Affine Step::bound(const Affine &form) const {
  Affine result = form;
  for (const auto &[counter, value] : binding)
    result += (value - Affine::variable(counter)) * form.coefficient(counter);
  return result;
}

Polynomial Step::bound(const Polynomial &form) const {
  if (binding.empty())
    return form;
  Polynomial result;
  for (const auto &[monomial, coefficient] : form.terms()) {
    Polynomial product = coefficient;
    for (const Variable variable : monomial)
      product = product * Polynomial(bound(Affine::variable(variable)));
    result += product;
  }
  return result;
}

DimSet dims_behind(const Nest &nest, const Step &step, LoopId loop) {
  if (step.binding.empty())
    return nest.chain_set(loop);
  DimSet dims = 0;
  for (; loop != none; loop = nest.loops[loop].parent)
    dims |= dims_in(nest, step.bound(Affine::variable(nest.loops[loop].counter)));
  return dims;
}

bool bind_alike(const Nest &nest, const Step &a, const Step &b, LoopId loop) {
  if (a.binding == b.binding)
    return true;
  for (; loop != none; loop = nest.loops[loop].parent)
    if (const Affine counter = Affine::variable(nest.loops[loop].counter);
        a.bound(counter) != b.bound(counter))
      return false;
  return true;
}

unsigned Node::height() const {
  unsigned below = 0;
  for (const Schedule &child : children)
    below = std::max(below, child->height());
  return below + is_loop();
}

Schedule make_block(std::vector<Step> steps) {
  Node node;
  node.kind = Node::Kind::Block;
  node.steps = std::move(steps);
  return std::make_shared<const Node>(std::move(node));
}

Schedule with_children(const Node &shape, const std::vector<Schedule> &children) {
  Node node = shape;
  node.children.clear();
  const bool has_sides = shape.kind == Node::Kind::Split || shape.kind == Node::Kind::Choice;
  for (const Schedule &child : children)
    if (has_sides)
      node.children.push_back(make_sequence({child}));
    else
      append(node.children, child);
  return std::make_shared<const Node>(std::move(node));
}

Schedule make_sequence(const std::vector<Schedule> &children) {
  return with_children({}, children);
}

Schedule source_schedule(const Nest &nest) {
  StatementId next(0);
  return make_sequence(source_body(nest, none, next));
}

} // namespace cleave
