// Random dependence problems, checked against a plain use of the solver.

#include "model/dependence/subscripts.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "random.h"

namespace cleave {
namespace {

using namespace testing_support;
using Directions = std::vector<Direction>;

constexpr unsigned long ample = 1000000;
constexpr Variable symbol_n = 4, symbol_k = 40;

Affine var(Variable variable, long coefficient = 1) {
  return Affine::variable(variable, coefficient);
}

Affine random_offset(Random &random) {
  const Affine symbol = random.pick<Affine>({0, 0, 0, 0, var(symbol_n), -var(symbol_k)});
  return symbol + random.between(-4, 4);
}

// Adds a loop to the source, the sink or both. Its bounds may use the outermost counter.
void add_loop(SubscriptProblem &problem, Random &random, bool to_source, bool to_sink) {
  const Affine first = random.between(-1, 1);
  const Affine last = random.pick<Affine>({var(symbol_n), var(symbol_n), random.between(0, 8)});
  const long shape = problem.common > 0 ? random.between(0, 5) : 2;
  const auto add = [&](std::vector<Variable> &counters, Variable base) {
    counters.push_back(base + static_cast<Variable>(counters.size()));
    require_between(problem.domain, shape == 0 ? first + var(base) : first, var(counters.back()),
                    shape == 1 ? var(base) : last);
  };
  if (to_source)
    add(problem.source_counters, 10);
  if (to_sink)
    add(problem.sink_counters, 20);
  problem.common += unsigned(to_source && to_sink);
}

SubscriptProblem::Pair random_pair(const SubscriptProblem &problem, Random &random) {
  SubscriptProblem::Pair pair{random_offset(random), random_offset(random)};
  for (long loops = random.pick<long>({0, 1, 1, 1, 1, 2, 2}); loops > 0; --loops) {
    const auto level = static_cast<std::size_t>(random.between(0, problem.common));
    const long source = random.pick<long>({1, 1, 1, 1, -1, 2, 3, 0});
    const long sink = random.pick<long>({source, source, source, -source, 0, 1, 2});
    if (level < problem.source_counters.size())
      pair.source += var(problem.source_counters[level], source);
    if (level < problem.sink_counters.size())
      pair.sink += var(problem.sink_counters[level], sink);
  }
  if (!random.one_in(5))
    return pair;
  return {pair.source * 4, pair.sink * 4 + random.between(0, 3), random.between(1, 8),
          random.between(1, 4)};
}

SubscriptProblem random_problem(Random &random) {
  SubscriptProblem problem;
  for (long loops = random.pick<long>({0, 1, 1, 1, 2, 2, 3}); loops > 0; --loops)
    add_loop(problem, random, true, true);
  if (random.one_in(4))
    add_loop(problem, random, true, false);
  if (random.one_in(4))
    add_loop(problem, random, false, true);
  if (random.one_in(2))
    require_between(problem.domain, random.between(0, 2), var(symbol_k), var(symbol_n));
  if (random.one_in(10))
    problem.domain.require_zero(var(symbol_n) - var(symbol_k, 2));
  for (long pairs = random.pick<long>({0, 1, 1, 1, 2, 2, 3}); pairs > 0; --pairs)
    problem.subscripts.push_back(random_pair(problem, random));
  return problem;
}

Affine difference(const SubscriptProblem &problem, std::size_t level) {
  return var(problem.sink_counters[level]) - var(problem.source_counters[level]);
}

// The definition of a dependence under DIRECTIONS, which may stop short of the innermost loop.
System definition(const SubscriptProblem &problem, const Directions &directions) {
  System system = problem.domain;
  for (const SubscriptProblem::Pair &pair : problem.subscripts) {
    system.require_nonnegative(pair.source + pair.source_extent - 1 - pair.sink);
    system.require_nonnegative(pair.sink + pair.sink_extent - 1 - pair.source);
  }
  for (std::size_t level = 0; level < directions.size(); ++level) {
    const Affine distance = difference(problem, level);
    if (directions[level] == Direction::Equal)
      system.require_zero(distance);
    else
      system.require_nonnegative((directions[level] == Direction::Less ? distance : -distance) - 1);
  }
  return system;
}

bool is_possible(const System &system) {
  Budget budget(ample);
  const Feasibility answer = solve(system, budget);
  EXPECT_NE(answer, Feasibility::Unknown);
  return answer != Feasibility::Empty;
}

bool is_always_zero(const System &system, const Affine &form) {
  Budget budget(ample);
  return implies(system, form, budget) && implies(system, -form, budget);
}

std::set<Directions> solver_vectors(const SubscriptProblem &problem) {
  std::set<Directions> found;
  any_point(problem.common, 0, 2, [&](const Point &point) {
    Directions directions;
    for (const long direction : point)
      directions.push_back(static_cast<Direction>(direction));
    if (is_possible(definition(problem, directions)))
      found.insert(directions);
    return false;
  });
  return found;
}

SubscriptResult run(const SubscriptProblem &problem, unsigned long steps) {
  Budget budget(steps);
  return test_subscripts(problem, budget);
}

std::set<Directions> vectors_of(const SubscriptResult &result) {
  std::set<Directions> found;
  for (const DependenceVector &vector : result.vectors)
    EXPECT_TRUE(found.insert(vector.directions).second);
  return found;
}

void check_distances(const SubscriptProblem &problem, const DependenceVector &vector) {
  const System system = definition(problem, vector.directions);
  ASSERT_EQ(vector.distances.size(), problem.common);
  for (std::size_t level = 0; level < problem.common; ++level) {
    const std::optional<Affine> &distance = vector.distances[level];
    EXPECT_TRUE(!distance || is_always_zero(system, difference(problem, level) - *distance));
  }
}

void check_split(const SubscriptProblem &problem, const SplitPoint &split) {
  const System system = definition(problem, {});
  const Affine source = var(problem.source_counters.at(split.level));
  const Affine sink = var(problem.sink_counters.at(split.level));
  EXPECT_TRUE(split.at.substituted(symbol_n, 0).substituted(symbol_k, 0).is_constant());
  if (split.kind == SplitPoint::Kind::Crossing)
    EXPECT_TRUE(is_always_zero(system, source + sink - split.at));
  else
    EXPECT_TRUE(is_always_zero(system, source - split.at) ||
                is_always_zero(system, sink - split.at));
}

void check_details(const SubscriptProblem &problem, const SubscriptResult &result) {
  for (const DependenceVector &vector : result.vectors)
    check_distances(problem, vector);
  if (result.split)
    check_split(problem, *result.split);
}

TEST(SubscriptProperties, EveryTestAgreesWithTheSolver) {
  Random random(1);
  std::map<DependenceTest, int> uses;
  for (int round = 0; round < 10000; ++round) {
    const SubscriptProblem problem = random_problem(random);
    SCOPED_TRACE(definition(problem, {}).to_string(name_of));
    const SubscriptResult result = run(problem, ample);
    ASSERT_EQ(vectors_of(result), solver_vectors(problem)) << test_name(result.decided_by);
    check_details(problem, result);
    ++uses[result.decided_by];
  }
  EXPECT_EQ(uses.count(DependenceTest::Undecided), 0U);
  for (int test = 0; test <= static_cast<int>(DependenceTest::Solver); ++test)
    EXPECT_GT(uses[static_cast<DependenceTest>(test)], 40) << test;
}

TEST(SubscriptProperties, AShortBudgetLosesNoDependence) {
  Random random(2);
  for (unsigned long round = 0; round < 5000; ++round) {
    const SubscriptProblem problem = random_problem(random);
    SCOPED_TRACE(definition(problem, {}).to_string(name_of));
    const SubscriptResult result = run(problem, round % 2 ? 0 : round % 150);
    const std::set<Directions> kept = vectors_of(result);
    const std::set<Directions> real = solver_vectors(problem);
    ASSERT_TRUE(std::includes(kept.begin(), kept.end(), real.begin(), real.end()));
    ASSERT_TRUE(kept == real || result.decided_by == DependenceTest::Undecided);
    check_details(problem, result);
  }
}

TEST(SubscriptProperties, SwappingTheAccessesMirrorsTheVectors) {
  Random random(3);
  for (int round = 0; round < 5000; ++round) {
    SubscriptProblem problem = random_problem(random);
    const SubscriptResult forward = run(problem, ample);
    std::swap(problem.source_counters, problem.sink_counters);
    for (SubscriptProblem::Pair &pair : problem.subscripts)
      pair = {pair.sink, pair.source, pair.sink_extent, pair.source_extent};
    const SubscriptResult backward = run(problem, ample);

    std::set<Directions> mirrored;
    for (Directions directions : vectors_of(backward)) {
      for (Direction &direction : directions)
        direction = static_cast<Direction>(2 - static_cast<int>(direction));
      mirrored.insert(directions);
    }
    ASSERT_EQ(vectors_of(forward), mirrored) << definition(problem, {}).to_string(name_of);
  }
}

} // namespace
} // namespace cleave
