// Worked examples of each dependence test, and the mistakes that other implementations made.

#include "model/dependence/subscripts.h"

#include <gtest/gtest.h>

#include "random.h"

namespace cleave {
namespace {

using namespace testing_support;
using Pairs = std::vector<SubscriptProblem::Pair>;

// Each example has the source's counters i and j, the sink's i2 and j2, and the symbols n and k.
class Subscripts : public testing::Test {
protected:
  const Affine i = Affine::variable(0), j = Affine::variable(1);
  const Affine i2 = Affine::variable(2), j2 = Affine::variable(3);
  const Affine n = Affine::variable(4), k = Affine::variable(5);
  SubscriptProblem problem;

  // Adds a common loop inside the others. Both ends are included, and may use i.
  void loop(const Affine &first, const Affine &last) {
    const Variable counter = problem.common++;
    problem.source_counters.push_back(counter);
    problem.sink_counters.push_back(counter + 2);
    require_between(problem.domain, first, Affine::variable(counter), last);
    require_between(problem.domain, first.substituted(0, i2), Affine::variable(counter + 2),
                    last.substituted(0, i2));
  }

  static std::string text(const Affine &form) {
    return form.to_string([](Variable variable) { return std::string(1, "ijIJnk"[variable]); });
  }

  static std::string text(const DependenceVector &vector) {
    std::string out;
    for (std::size_t level = 0; level < vector.directions.size(); ++level) {
      out += level ? ", " : "";
      out += "<=>"[static_cast<int>(vector.directions[level])];
      const std::optional<Affine> &distance = vector.distances[level];
      if (distance && *distance != 0)
        out += " " + text(*distance);
    }
    return " (" + out + ")";
  }

  // The result as "test: (direction distance, ...) ... split".
  std::string outcome(const Pairs &subscripts, unsigned long steps = 20000) {
    problem.subscripts = subscripts;
    Budget budget(steps);
    const SubscriptResult result = test_subscripts(problem, budget);
    std::string out = std::string(test_name(result.decided_by)) + ":";
    for (const DependenceVector &vector : result.vectors)
      out += text(vector);
    if (result.split)
      out += (result.split->kind == SplitPoint::Kind::Peel ? " peel " : " cross ") +
             text(result.split->at);
    return out;
  }
};

TEST_F(Subscripts, Ziv) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{3, 4}}, 0), "ZIV:");
  EXPECT_EQ(outcome({{k, k + 1}}, 0), "ZIV:");
  EXPECT_EQ(outcome({{n, k}}), "ZIV: (<) (=) (>)");
  problem.domain.require_nonnegative(k - n - 1);
  EXPECT_EQ(outcome({{n, k}}, 0), "ZIV:");
}

TEST_F(Subscripts, Gcd) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i * 2, i2 * 4 + k * 6 + 1}}, 0), "GCD:");
}

TEST_F(Subscripts, StrongSiv) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i, i2 - 3}}), "strong SIV: (< 3)");
  EXPECT_EQ(outcome({{-i, -i2 - 3}}), "strong SIV: (> -3)");
  EXPECT_EQ(outcome({{i + k, i2}}), "strong SIV: (< k) (=) (> k)");
  problem.domain.require_nonnegative(k - 1);
  EXPECT_EQ(outcome({{i + k, i2}}), "strong SIV: (< k)");
}

TEST_F(Subscripts, WeakZeroSiv) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i, 0}}), "weak-zero SIV: (<) (=) peel 0");
  EXPECT_EQ(outcome({{n - 1, i2}}), "weak-zero SIV: (<) (=) peel n - 1");
  EXPECT_EQ(outcome({{i * 4, k * 4, 4, 4}}), "weak-zero SIV: (<) (=) (>) peel k");
  EXPECT_EQ(outcome({{i * 2, k}}), "weak-zero SIV: (<) (=) (>)");
  EXPECT_EQ(outcome({{i, n}}, 0), "loop bounds:");
}

TEST_F(Subscripts, WeakCrossingSiv) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i, n - 1 - i2}}), "weak-crossing SIV: (<) (=) (>) cross n - 1");
  EXPECT_EQ(outcome({{i, 7 - i2}}), "weak-crossing SIV: (<) (>) cross 7");
  EXPECT_EQ(outcome({{i, -i2}}), "weak-crossing SIV: (=)");
  EXPECT_EQ(outcome({{i, n * 2 - 1 - i2}}, 0), "loop bounds:");
}

TEST_F(Subscripts, GeneralSiv) {
  loop(1, n);
  EXPECT_EQ(outcome({{i * 2, i2}}), "general SIV: (<)");
}

TEST_F(Subscripts, BoundsScaleWithTheCoefficient) {
  loop(0, n - 1);
  problem.domain.require_nonnegative(n - 1);
  EXPECT_EQ(outcome({{i, i2 + n}}, 0), "loop bounds:");
  EXPECT_EQ(outcome({{i * 2, i2 * 2 + n}}), "strong SIV: (>)");
  EXPECT_EQ(outcome({{i * 2, i2 * 2 + n * 2}}, 0), "loop bounds:");
  EXPECT_EQ(outcome({{-i, n - 1 - i2}}), "strong SIV: (< n - 1) (=)");
  EXPECT_EQ(outcome({{-i, n - i2}}, 0), "loop bounds:");
}

TEST_F(Subscripts, ALoopInNoSubscriptCarriesEveryDirection) {
  loop(0, n - 1);
  loop(0, n - 1);
  EXPECT_EQ(outcome({{j, j2 - 1}}), "strong SIV: (<, < 1) (=, < 1) (>, < 1)");
}

TEST_F(Subscripts, AnEmptyLoopHasNoDependence) {
  loop(5, 4);
  EXPECT_EQ(outcome({}), "solver:");
}

TEST_F(Subscripts, ASingleTripCarriesNothing) {
  loop(n, n);
  EXPECT_EQ(outcome({}), "solver: (=)");
}

TEST_F(Subscripts, AnUnknownTripCountProvesNothing) {
  problem = {{0}, {2}, 1, {}, {}};
  EXPECT_EQ(outcome({{i + Integer::power_of_two(64), i2}}), "strong SIV: (< 18446744073709551616)");
}

TEST_F(Subscripts, ComparesByteRanges) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i * 8, i2 * 8 + 4, 4, 4}}, 0), "GCD:");
  EXPECT_EQ(outcome({{i * 8, i2 * 8 + 4, 8, 4}}), "strong SIV: (=)");
  EXPECT_EQ(outcome({{i * 4, i2 * 4 + 2, 4, 4}}), "general SIV: (=) (> -1)");
}

TEST_F(Subscripts, Miv) {
  loop(0, 49);
  loop(0, 9);
  EXPECT_EQ(outcome({{i + j, i2 + j2 + 59}}, 0), "MIV:");
  EXPECT_EQ(outcome({{i * 100 + j, i2 * 100 + j2 - 297}}), "solver: (< 3, > -3)");
}

TEST_F(Subscripts, Delta) {
  loop(0, n - 1);
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i + j, i2 + j2}, {i + 1, i2}}), "Delta: (< 1, > -1)");
  EXPECT_EQ(outcome({{i + 1, i2}, {i + 2, i2}}, 0), "Delta:");
  EXPECT_EQ(outcome({{i + 1, i2}, {i, 6 - i2}}, 0), "Delta:");
  EXPECT_EQ(outcome({{i, 6 - i2}, {i + 1, i2}}, 0), "Delta:");
  EXPECT_EQ(outcome({{i + 2, i2}, {i, 6 - i2}, {j, j2}}), "Delta: (< 2, =) peel 2");
}

TEST_F(Subscripts, TriangularDomain) {
  loop(0, n - 1);
  loop(0, i - 1);
  EXPECT_EQ(outcome({{i, j2}, {j, i2}}, 0), "MIV:");
  EXPECT_EQ(outcome({{i, j2}}), "solver: (<, <)");
}

TEST_F(Subscripts, SiblingLoops) {
  problem = {{0}, {2}, 0, {}, {}};
  require_between(problem.domain, 0, i, n - 1);
  require_between(problem.domain, n, i2, k);
  EXPECT_EQ(outcome({{i, i2}}, 0), "MIV:");
  EXPECT_EQ(outcome({{i + 1, i2}}), "MIV: ()");
}

TEST_F(Subscripts, SaysWhenItRanOutOfSteps) {
  loop(0, n - 1);
  EXPECT_EQ(outcome({{i, i2 - 3}}, 0), "solver, out of steps: (< 3)");
}

TEST_F(Subscripts, SettlesUnusedLoopsInOneQuestion) {
  for (Variable counter = 10; counter < 22; ++counter) {
    (counter % 2 ? problem.sink_counters : problem.source_counters).push_back(counter);
    require_between(problem.domain, 0, Affine::variable(counter), n);
  }
  problem.common = 6;
  Budget budget(100);
  EXPECT_EQ(test_subscripts(problem, budget).vectors.size(), 729U);
  EXPECT_FALSE(budget.exhausted());
}

} // namespace
} // namespace cleave
