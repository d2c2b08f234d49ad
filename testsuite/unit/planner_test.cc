// The planner and the cost model, on a made-up machine.
#include <gtest/gtest.h>

#include <set>

#include "model/plan/changes.h"
#include "model/plan/planner.h"
#include "model/schedule/verify.h"
#include "nest_builder.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

class Planner : public testing::Test {
protected:
  Planner() {
    machine.vector_bytes = machine.lane_bytes = 32;
    machine.stock_vectorizes = true;
    machine.issue_width = 4;
    options.buffer_bytes = options.frame_bytes = 16384;
    options.overlap_checks = 1;
  }

  // for j { t = 0; for k t = t + b[k * ALONG + j * ACROSS]; c[j] = t; }
  void sums(const Polynomial &across, const Polynomial &along) {
    const Polynomial j = built.loop(0, n - 1);
    const CarriedId sum = built.init();
    const Polynomial k = built.loop(0, m - 1);
    const StatementId before = built.read(sum);
    built.update(sum, built.compute({before, built.load(0, k * along + j * across)}));
    built.end_loop();
    built.store(1, j, built.final(sum));
    built.end_loop();
  }

  const Context &context() {
    if (!context_) {
      built.finish();
      context_.emplace(nest, std::vector<Dependences>{find_dependences(nest, {}, built.limit)},
                       machine);
    }
    return *context_;
  }

  // The ids of the plan's changes, which the verifier must accept; or that of the refusal.
  std::string outcome() {
    const Result<Plan> made = make_plan(context(), options);
    if (!made)
      return made.refusal().id;
    plan = *made;
    const Layout &layout = *plan.sketch.layout;
    EXPECT_FALSE(verify(nest, layout, *Storage::assign(nest, layout), built.limit));
    std::string ids;
    for (const Phrase &phrase : describe_changes(nest, plan.sketch))
      ids += std::string(phrase.id) + " ";
    return ids;
  }
  bool makes(const char *id) { return outcome().find(id) != std::string::npos; }

  struct Price {
    double cycles, instructions, spilled_bytes;
  };
  // Of the source with its first loop grouped so, when each loop has TRIPS.
  Price price(const Grouping &grouping, double trips) {
    const Context &all = context();
    const Layout layout(
        apply(nest, Layout(source_schedule(nest)), {NodeId(1), edit::Group{grouping}}));
    const Estimate estimate(all, layout, *Storage::assign(nest, layout));
    return {estimate.cycles({std::vector<double>(nest.loops.size(), trips)}),
            estimate.instructions(), estimate.spilled_bytes()};
  }

  NestBuilder built;
  Nest &nest = built.nest;
  const Polynomial n = built.input("n"), m = built.input("m");
  Machine machine;
  PlanOptions options;
  Plan plan;

private:
  std::optional<Context> context_;
};

TEST_F(Planner, PricesASumByItsLatency) {
  sums(m, 1);
  EXPECT_NEAR(price({}, 64).cycles / (64 * 64), 3, 0.6);
}

TEST_F(Planner, PricesSumsThatOverlapAsFasterAndLarger) {
  sums(m, 1);
  const Price alone = price({}, 64);
  const Price jammed = price({Mode::Unrolled, 4}, 64);
  EXPECT_LT(jammed.cycles, alone.cycles / 2);
  EXPECT_GT(jammed.instructions, alone.instructions * 2);
}

TEST_F(Planner, PricesSpillsOnlyBeyondTheRegisters) {
  sums(1, n);
  EXPECT_EQ(price({Mode::Lanes, 8, 8}, 64).spilled_bytes, 0);
  EXPECT_GT(price({Mode::Lanes, 32, 8}, 64).spilled_bytes, 0);
}

TEST_F(Planner, PricesAColumnHigherOutOfCache) {
  sums(1, n);
  EXPECT_GT(price({}, 4000).cycles / (4000.0 * 4000), 1.3 * price({}, 64).cycles / (64 * 64));
}

TEST_F(Planner, PutsColumnSumsInLanesBehindATestOfLength) {
  sums(1, n);
  EXPECT_TRUE(makes("vectorized"));
  EXPECT_GE(plan.fewest_trips[0], 8U);
  EXPECT_GT(plan.speed_up, 4);
}

TEST_F(Planner, ChargesTheGuardForItsScans) {
  sums(1, n);
  outcome();
  const double plain = plan.speed_up;
  nest.loops[1].scans = 1;
  outcome();
  EXPECT_LT(plan.speed_up, plain);
}

TEST_F(Planner, NeedsNoStackForSums) {
  sums(1, n);
  options.buffer_bytes = options.frame_bytes = 0;
  EXPECT_TRUE(makes("vectorized"));
  EXPECT_EQ(plan.stack_bytes, 0U);
}

TEST_F(Planner, JamsWithoutVectors) {
  sums(m, 1);
  machine.vector_bytes = machine.lane_bytes = 0;
  EXPECT_EQ(outcome(), "jammed ");
}

TEST_F(Planner, TakesAProfileAsItIs) {
  sums(1, n);
  nest.loops[0].measured_trips = 5000;
  nest.loops[1].measured_trips = 3;
  const std::vector<Scenario> scenarios = scenarios_for(context());
  ASSERT_EQ(scenarios.size(), 1U);
  EXPECT_EQ(scenarios[0].sizes.trips, (std::vector<double>{5000, 3}));
}

TEST_F(Planner, LeavesANestThatTheProfileShowsToBeTiny) {
  sums(1, n);
  nest.loops[0].measured_trips = nest.loops[1].measured_trips = 2;
  EXPECT_EQ(outcome(), "no-faster-order");
}

TEST_F(Planner, LeavesAVectorLoopToGcc) {
  const Polynomial i = built.loop(0, n - 1);
  built.store(0, i, built.compute({built.load(1, i)}));
  EXPECT_EQ(outcome(), "vectorizable-as-written");
}

TEST_F(Planner, NamesTheRecurrenceThatSetsThePace) {
  const Polynomial i = built.loop(1, n - 1);
  built.store(0, i, built.compute({built.load(0, i - 1)}));
  EXPECT_EQ(outcome(), "recurrence-sets-pace");
}

TEST_F(Planner, DistributesABackwardFlow) {
  const Polynomial i = built.loop(1, n - 1);
  built.store(0, i, built.compute({built.load(1, i - 1)}));
  built.store(1, i, built.compute({built.load(2, i)}));
  EXPECT_TRUE(makes("distributed"));
}

TEST_F(Planner, FusesTwoRootsWhoseSumsThenOverlap) {
  for (const unsigned object : {0, 1}) {
    const CarriedId sum = built.init();
    const Polynomial i = built.loop(0, n - 1);
    const StatementId before = built.read(sum);
    built.update(sum, built.compute({before, built.load(object, i)}));
    built.end_loop();
    built.store(2, object, built.final(sum));
  }
  EXPECT_EQ(outcome(), "fused ");
}

TEST_F(Planner, SkewsRowsThatWaitForTheRowAbove) {
  const Polynomial y = built.loop(1, n - 1);
  const Polynomial x = built.loop(1, m - 2);
  const StatementId left = built.load(0, y * m + x - 1);
  const StatementId above = built.load(0, (y - 1) * m + x + 1);
  built.store(0, y * m + x, built.compute({built.compute({built.compute({left})}), above}));
  EXPECT_TRUE(makes("skewed"));
  EXPECT_GT(plan.speed_up, 2);
}

TEST_F(Planner, IsAFunctionOfItsArgumentsAndLogsEachCandidate) {
  sums(1, n);
  std::string first;
  std::string second;
  for (std::string *log : {&first, &second}) {
    options.log = log;
    outcome();
  }
  EXPECT_EQ(first, second);
  for (const char *verdict : {"best so far", "slower", "depends on"})
    EXPECT_NE(first.find(verdict), std::string::npos) << verdict;
}

TEST_F(Planner, MakesOtherLegalEditsForOtherSeeds) {
  sums(1, n);
  options.force = true;
  std::set<std::string> outcomes;
  for (unsigned seed = 0; seed < 30; seed++) {
    options.seed = seed;
    outcomes.insert(outcome());
  }
  EXPECT_GT(outcomes.size(), 8U);
}

} // namespace
} // namespace cleave
