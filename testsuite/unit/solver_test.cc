#include "math/solver.h"

#include <gtest/gtest.h>

#include "random.h"

namespace cleave {
namespace {

using namespace testing_support;

constexpr long radius = 4;

Affine var(Variable variable, const Integer &coefficient = 1) {
  return Affine::variable(variable, coefficient);
}

Feasibility solve_amply(const System &system) {
  Budget budget(1000000);
  return solve(system, budget);
}

Affine random_form(Random &random, unsigned dimensions, long steepest) {
  Affine form = random.between(-3 * steepest, 3 * steepest);
  for (Variable variable = 0; variable < dimensions; ++variable)
    if (!random.one_in(4))
      form += var(variable, random.between(-steepest, steepest));
  return form;
}

// A system whose solutions lie within RADIUS of the origin.
System random_system(Random &random, unsigned dimensions) {
  System system;
  for (Variable variable = 0; variable < dimensions; ++variable)
    require_between(system, -radius, var(variable), radius);
  const long steepest = random.pick<long>({1, 2, 5, 13});
  for (long rows = random.between(1, 5); rows > 0; --rows) {
    const Affine form = random_form(random, dimensions, steepest);
    if (random.one_in(6))
      system.require_zero(form);
    else if (random.one_in(3))
      require_between(system, 0, form, random.between(0, steepest));
    else
      system.require_nonnegative(form);
  }
  return system;
}

Feasibility enumerate(const System &system, unsigned dimensions) {
  const auto solves = [&](const Point &point) { return holds_at(system, point); };
  return any_point(dimensions, -radius, radius, solves) ? Feasibility::NonEmpty
                                                        : Feasibility::Empty;
}

System mapped(const System &system, const std::function<Affine(const Affine &)> &map) {
  System result;
  for (const Affine &form : system.inequalities())
    result.require_nonnegative(map(form));
  for (const Affine &form : system.equalities())
    result.require_zero(map(form));
  return result;
}

TEST(Solver, AgreesWithEnumeration) {
  Random random(1);
  int empty = 0;
  for (unsigned round = 0; round < 4000; ++round) {
    const unsigned dimensions = 1 + round % 4;
    const System system = random_system(random, dimensions);
    const Feasibility expected = enumerate(system, dimensions);
    ASSERT_EQ(solve_amply(system), expected) << system.to_string(name_of);
    empty += int(expected == Feasibility::Empty);
  }
  EXPECT_GT(empty, 1000);
  EXPECT_LT(empty, 3000);
}

// Shearing hides the intervals, so that the splinters have to do the work.
TEST(Solver, IgnoresShearsHugeShiftsAndVariableNumbers) {
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    const System original = random_system(random, 3);
    System system = original;
    for (Variable variable = 0; variable < 3; ++variable) {
      const Affine value = var(variable) + var((variable + 1) % 3, random.between(-2, 2)) +
                           Integer::power_of_two(random.pick<unsigned>({0, 63, 64, 126, 200}));
      system = mapped(system, [&](const Affine &f) { return f.substituted(variable, value); });
    }
    system = mapped(system, [](const Affine &form) {
      return form.renamed([](Variable variable) { return 4000000000U - 1000003 * variable; });
    });
    ASSERT_EQ(solve_amply(system), enumerate(original, 3)) << system.to_string(name_of);
  }
}

TEST(Solver, IsNeverWrongOnAShortBudget) {
  Random random(3);
  int unknown = 0;
  for (unsigned long round = 0; round < 3000; ++round) {
    const System system = random_system(random, 3);
    Budget budget(round % 40);
    const Feasibility answer = solve(system, budget);
    unknown += int(answer == Feasibility::Unknown);
    if (answer == Feasibility::Unknown)
      ASSERT_TRUE(budget.exhausted());
    else
      ASSERT_EQ(answer, enumerate(system, 3)) << system.to_string(name_of);
  }
  EXPECT_GT(unknown, 100);
}

TEST(Solver, ImpliesAgreesWithEnumeration) {
  Random random(4);
  for (int round = 0; round < 1500; ++round) {
    const System system = random_system(random, 3);
    const Affine claim = random_form(random, 3, 3);
    const bool refuted = any_point(3, -radius, radius, [&](const Point &point) {
      return value_at(claim, point) < 0 && holds_at(system, point);
    });
    Budget budget(1000000);
    ASSERT_EQ(implies(system, claim, budget), !refuted) << system.to_string(name_of);
  }
}

TEST(Solver, FindsNoIntegerInAThinRealRegion) {
  System system;
  require_between(system, 27, var(0, 11) + var(1, 13), 45);
  require_between(system, -10, var(0, 7) - var(1, 9), 4);
  EXPECT_EQ(solve_amply(system), Feasibility::Empty);
}

TEST(Solver, HandlesUnboundedVariables) {
  System system;
  EXPECT_EQ(solve_amply(system), Feasibility::NonEmpty);
  system.require_zero(var(0, 6) + var(1, 10) + var(2, 15) - 1);
  system.require_nonnegative(var(0, 3) - var(1, 7));
  EXPECT_EQ(solve_amply(system), Feasibility::NonEmpty);
  system.require_zero(var(2) - var(3, 2));
  EXPECT_EQ(solve_amply(system), Feasibility::Empty);
}

TEST(Solver, ReasonsAboutWrapAroundInFewSteps) {
  const Integer modulus = Integer::power_of_two(64);
  const Affine i = var(0);
  const Affine n = var(1);
  const Affine next = var(2);
  System system;
  for (const Affine &value : {i, n, next})
    require_between(system, 0, value, modulus - 1);
  system.require_zero(i + 1 - var(3, modulus) - next);
  Budget budget(200);
  EXPECT_FALSE(implies(system, next - i, budget));
  system.require_nonnegative(n - i - 1);
  EXPECT_TRUE(implies(system, next - i - 1, budget));
  EXPECT_FALSE(budget.exhausted());
}

TEST(Solver, ProvesNothingWithoutABudget) {
  System system;
  system.require_nonnegative(var(0) - var(1));
  system.require_nonnegative(var(1) - var(2));
  Budget budget(0);
  EXPECT_FALSE(implies(system, var(0) - var(2), budget));
}

} // namespace
} // namespace cleave
