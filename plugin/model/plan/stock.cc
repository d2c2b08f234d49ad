#include "model/plan/stock.h"

#include <algorithm>

#include "model/plan/body.h"
#include "model/plan/cost.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;

// What GCC will do is only a guess, so a plan must beat it by more than usual.
constexpr double benefit_of_doubt = 0.8;

// Whether statement ID lets GCC interchange INNER with the loop around it. It regroups only
// a sum that runs through both, and reads only subscripts that it can test without a guard.
bool survives_interchange(const Nest &nest, StatementId id, LoopId inner) {
  const Statement &statement = nest.statements[id];
  const LoopId outer = nest.loops[inner].parent;
  if (statement.loop == outer && statement.kind == Kind::Init)
    return !statement.operands.empty() && nest.statements[statement.operands[0]].kind == Kind::Read;
  if (statement.loop == outer)
    return statement.accesses_variable() || statement.kind == Kind::Index;
  if (statement.loop != inner)
    return true;
  if (statement.kind == Kind::Update)
    return is_reduction(nest, id);
  if (statement.kind == Kind::Store)
    return statement.access.affine() && nest.stride(statement.access, inner) &&
           nest.stride(statement.access, outer);
  return statement.kind != Kind::Load || statement.access.affine();
}

// Whether GCC can interchange INNER, an innermost loop, with the loop around it.
bool gcc_can_interchange(const Context &context, LoopId inner) {
  const Nest &nest = context.nest;
  const Loop &loop = nest.loops[inner];
  if (loop.parent == none || loop.gate != none ||
      ((nest.loops_in(loop.lower) | nest.loops_in(loop.upper)) & only(loop.parent)))
    return false;
  for (LoopId other = 0; other < nest.loops.size(); other++)
    if (other != inner &&
        (nest.loops[other].parent == inner || nest.loops[other].parent == loop.parent))
      return false;
  for (StatementId id = 0; id < nest.statements.size(); id++)
    if (!survives_interchange(nest, id, inner))
      return false;
  const LoopSet both = only(inner) | only(loop.parent);
  return std::none_of(context.dependences.begin(), context.dependences.end(),
                      [&](const Dependence &it) {
                        return it.through_memory() && ((it.less | it.greater) & both) &&
                               active(it, nest.chain_set(loop.parent) & ~both);
                      });
}

// Makes each access of NEST move with INNER as it did with the loop around it, and the other way.
void exchange_strides(Nest &nest, LoopId inner) {
  const Variable first = nest.loops[inner].counter;
  const Variable second = nest.loops[nest.loops[inner].parent].counter;
  const Polynomial change = Polynomial::variable(second) - Polynomial::variable(first);
  for (Statement &statement : nest.statements)
    if (Polynomial &offset = statement.access.offset; statement.loop == inner)
      offset += (offset.coefficient(first) - offset.coefficient(second)) * change;
}

} // namespace

double estimate_stock_cycles(const Context &context, Node &original, const Storage &storage,
                             bool vectorize) {
  const double as_written = estimate_cycles(context, original, storage, vectorize);
  if (!vectorize)
    return as_written;
  const std::vector<Statement> &statements = context.nest.statements;
  // Without its interchange pass GCC vectorizes the outer loop of a sum, to much the same effect.
  const bool only_sums =
      std::none_of(statements.begin(), statements.end(), [&](const Statement &it) {
        return it.kind == Kind::Store && it.loop == context.nest.loops.size() - 1;
      });
  std::vector<LoopId> interchanged;
  for (LoopId loop = 0; loop < context.nest.loops.size(); loop++)
    if ((context.machine.stock_interchanges || only_sums) && gcc_can_interchange(context, loop))
      interchanged.push_back(loop);
  if (interchanged.empty() && std::none_of(statements.begin(), statements.end(),
                                           [](const Statement &it) { return it.work.was_branch; }))
    return as_written;

  Nest nest = context.nest;
  for (Statement &statement : nest.statements)
    statement.work.maskable |= statement.work.was_branch;
  std::vector<double> trips = context.trips;
  for (const LoopId loop : interchanged) {
    exchange_strides(nest, loop);
    std::swap(trips[loop], trips[nest.loops[loop].parent]);
  }
  Context helped(nest, context.dependences, context.machine);
  helped.trips = trips;
  return std::min(as_written, benefit_of_doubt * estimate_cycles(helped, original, storage, true));
}

bool stock_vectorizes(const Context &context, unsigned overlap_checks) {
  const Machine &machine = context.machine;
  if (machine.stock_vectorizes)
    return overlap_checks <= machine.most_alias_checks;
  if (!machine.stock_vectorizes_cheaply || overlap_checks || !machine.vector_bytes)
    return false;
  const Nest &nest = context.nest;
  const Loop &innermost = nest.loops.back();
  const Affine trips = innermost.upper - innermost.lower + 1;
  return machine.cheap_includes_remainders ||
         (trips.is_constant() &&
          floor_mod(trips.constant(), machine.vector_bytes / sizeof(float)) == 0);
}

bool works_after_its_test(const Nest &nest) {
  std::vector<int> balance(nest.loops.size());
  for (const Statement &statement : nest.statements)
    if (statement.loop != none && statement.kind != Statement::Kind::Index)
      balance[statement.loop] +=
          statement.predicate != none && statement.predicate == nest.loops[statement.loop].continues
              ? 1
              : -1;
  for (const Loop &loop : nest.loops)
    if (loop.parent != none)
      balance[loop.parent] = 0;
  return std::any_of(balance.begin(), balance.end(), [](int surplus) { return surplus > 0; });
}

} // namespace cleave
