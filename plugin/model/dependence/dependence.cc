#include "model/dependence/dependence.h"

#include <algorithm>

#include "model/domain.h"

namespace cleave {
namespace {

Dependence between(const Nest &nest, StatementId source, StatementId sink) {
  Dependence dependence;
  dependence.source = source;
  dependence.sink = sink;
  dependence.kind = !nest.statements[source].writes() ? Dependence::Kind::Anti
                    : nest.statements[sink].writes()  ? Dependence::Kind::Output
                                                      : Dependence::Kind::Flow;
  return dependence;
}

void add_value_dependences(const Nest &nest, StatementId user, Dependences &found) {
  for (const StatementId input : nest.statements[user].inputs()) {
    Dependence dependence = between(nest, input, user);
    dependence.kind = input == nest.statements[user].predicate ? Dependence::Kind::Control
                                                               : Dependence::Kind::Scalar;
    found.push_back(dependence);
  }
}

// A and B, which is no earlier in the text, access the same carried variable.
void add_variable_dependences(const Nest &nest, StatementId a, StatementId b, Dependences &found) {
  const Statement &first = nest.statements[a];
  const Statement &second = nest.statements[b];
  if (a != b && (first.writes() || second.writes()))
    found.push_back(between(nest, a, b));
  if (second.kind == Statement::Kind::Update && first.loop == second.loop) {
    Dependence next = between(nest, b, a);
    next.less = only(second.loop);
    next.distances.assign(nest.loops[second.loop].depth, Affine(0));
    next.distances.emplace_back(1);
    found.push_back(next);
  }
}

SubscriptProblem problem_for(const Nest &nest, StatementId a, StatementId b,
                             const std::vector<Affine> &range) {
  const Access &first = nest.statements[a].access;
  const Access &second = nest.statements[b].access;
  const auto within = [&](StatementId id) {
    return nest.statements[id].loop == none ? std::vector<Affine>{} : range;
  };
  SubscriptProblem problem;
  for (const LoopId loop : nest.chain(nest.statements[a].loop))
    problem.source_counters.push_back(nest.loops[loop].counter);
  for (const LoopId loop : nest.chain(nest.statements[b].loop))
    problem.sink_counters.push_back(twin(nest, nest.loops[loop].counter));
  problem.common = nest.common_loops(a, b).size();
  problem.domain = pair_domain(nest, a, within(a), b, within(b));
  add_facts(nest, problem.domain, false);
  for (unsigned i = 0; i < first.subscripts.size(); i++)
    problem.subscripts.push_back({first.subscripts[i], twin(nest, second.subscripts[i]), 1, 1});
  problem.subscripts.back().source_extent = first.extent;
  problem.subscripts.back().sink_extent = second.extent;
  return problem;
}

// Without subscripts to compare, each loop may carry a dependence either way.
void add_unknown_dependences(const Nest &nest, StatementId source, StatementId sink,
                             Dependences &found) {
  if (!nest.may_conflict(source, sink))
    return;
  Dependence dependence = between(nest, source, sink);
  dependence.test = "may alias";
  if (source < sink)
    found.push_back(dependence);
  const std::vector<LoopId> loops = nest.common_loops(source, sink);
  LoopSet inner = 0;
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    dependence.less = inner | only(*loop);
    dependence.greater = inner;
    found.push_back(dependence);
    inner |= only(*loop);
  }
}

// A and B, which is no earlier in the text, access memory.
void add_memory_dependences(const Nest &nest, StatementId a, StatementId b,
                            const std::vector<Affine> &range, SolverLimit &limit,
                            Dependences &found) {
  const Access &first = nest.statements[a].access;
  if (first.subscripts.empty() || first.object != nest.statements[b].access.object) {
    add_unknown_dependences(nest, a, b, found);
    if (a != b)
      add_unknown_dependences(nest, b, a, found);
    return;
  }
  const SubscriptResult result = limit.ask(
      [&](Budget &budget) { return test_subscripts(problem_for(nest, a, b, range), budget); });
  const std::vector<LoopId> loops = nest.common_loops(a, b);
  for (const DependenceVector &vector : result.vectors) {
    const auto leading = std::find_if(vector.directions.begin(), vector.directions.end(),
                                      [](Direction d) { return d != Direction::Equal; });
    const bool same_iteration = leading == vector.directions.end();
    const bool reversed = !same_iteration && *leading == Direction::Greater;
    if (a == b && (same_iteration || reversed))
      continue;
    Dependence dependence = reversed ? between(nest, b, a) : between(nest, a, b);
    if (!nest.may_conflict(dependence.source, dependence.sink))
      continue;
    for (unsigned depth = 0; depth < loops.size(); depth++)
      if (vector.directions[depth] != Direction::Equal)
        ((vector.directions[depth] == Direction::Less) != reversed ? dependence.less
                                                                   : dependence.greater) |=
            only(loops[depth]);
    dependence.distances = vector.distances;
    for (std::optional<Affine> &distance : dependence.distances)
      if (distance && reversed)
        distance = -*distance;
    dependence.split = result.split;
    dependence.test = test_name(result.decided_by);
    found.push_back(dependence);
  }
}

} // namespace

std::optional<long> Dependence::distance(unsigned depth) const {
  if (depth >= distances.size() || !distances[depth] || !distances[depth]->is_constant() ||
      !distances[depth]->constant().fits_long())
    return std::nullopt;
  return distances[depth]->constant().to_long();
}

Dependences find_dependences(const Nest &nest, const std::vector<Affine> &range,
                             SolverLimit &limit) {
  Dependences found;
  for (StatementId b(0); b < nest.statements.size() && !limit.reached(); b++) {
    add_value_dependences(nest, b, found);
    const Statement &second = nest.statements[b];
    if (!second.accesses_memory() && !second.accesses_variable())
      continue;
    for (StatementId a(0); a <= b; a++)
      if (second.accesses_variable() && nest.statements[a].variable == second.variable)
        add_variable_dependences(nest, a, b, found);
      else if (nest.may_conflict(a, b) || nest.may_conflict(b, a))
        add_memory_dependences(nest, a, b, range, limit, found);
  }
  return found;
}

} // namespace cleave
