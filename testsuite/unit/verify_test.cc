// The legality check, against schedules that no planner proposed.
#include <gtest/gtest.h>

#include <numeric>

#include "model/schedule/liberties.h"
#include "model/schedule/verify.h"
#include "nest_builder.h"

namespace cleave {
namespace {

bool legal(const Nest &nest, Node node) {
  const Node schedule = make_sequence({std::move(node)});
  const std::optional<Storage> storage = assign_storage(nest, schedule);
  SolverLimit limit({NestBuilder::steps, 1000 * NestBuilder::steps});
  return storage && !verify(nest, schedule, *storage, limit);
}

// u[i] = v[i - 1]; v[i] = w[i];
class BackwardFlow : public testing::Test {
protected:
  BackwardFlow() {
    const Polynomial i = built.loop(1, built.input("n"));
    built.store(0, i, built.load(1, i - 1));
    built.store(1, i, built.load(2, i));
    built.finish();
  }
  NestBuilder built;
};

TEST_F(BackwardFlow, AcceptsTheProducerFirst) {
  EXPECT_TRUE(legal(built.nest, make_tile(0, 256, {loop_over(0, {2, 3}), loop_over(0, {0, 1})})));
}

TEST_F(BackwardFlow, RejectsTheConsumerFirst) {
  EXPECT_FALSE(legal(built.nest, make_tile(0, 256, {loop_over(0, {0, 1}), loop_over(0, {2, 3})})));
}

TEST_F(BackwardFlow, RejectsALostOrRepeatedStore) {
  EXPECT_FALSE(legal(built.nest, loop_over(0, {0, 1})));
  EXPECT_FALSE(legal(built.nest, loop_over(0, {0, 1, 1, 2, 3})));
}

TEST_F(BackwardFlow, RejectsAValueThatCrossesLoopsWithoutAStrip) {
  EXPECT_FALSE(legal(built.nest, make_sequence({loop_over(0, {2}), loop_over(0, {0, 1, 3})})));
}

TEST_F(BackwardFlow, RejectsABufferThatIsReusedWhileLive) {
  const Node schedule =
      make_sequence({make_tile(0, 256, {loop_over(0, {2}), loop_over(0, {0, 1, 3})})});
  Storage storage = *assign_storage(built.nest, schedule);
  ASSERT_FALSE(verify(built.nest, schedule, storage, built.limit));
  storage.slots[storage.wiring[0].outputs[0]].tiles.clear();
  EXPECT_TRUE(verify(built.nest, schedule, storage, built.limit));
}

TEST_F(BackwardFlow, AllowsLockStepOnlyWhenTheDependenceLeadsForward) {
  for (const bool forward : {false, true}) {
    Node schedule = make_sequence({loop_over(0, forward ? std::vector<StatementId>{2, 3, 0, 1}
                                                        : std::vector<StatementId>{0, 1, 2, 3})});
    schedule.children[0].vector = true;
    const Storage storage = *assign_storage(built.nest, schedule);
    EXPECT_EQ(find_liberties(built.nest, storage, built.limit).lock_step.size(), forward);
  }
}

TEST(Verify, RejectsUnrollingATriangle) {
  NestBuilder built;
  const Polynomial i = built.loop(0, 63);
  const Polynomial j = built.loop(0, i);
  built.store(0, i * 64 + j, built.load(1, j));
  built.finish();
  const Node original = original_schedule(built.nest).children[0];
  EXPECT_TRUE(legal(built.nest, make_tile(0, 8, {sink(original, Depth::Innermost)})));
  EXPECT_FALSE(legal(built.nest, unroll_and_jam(original, 2)));
}

// a[i][j] = a[i + di][j + dj], run in the original order and interchanged in strips. Whatever the
// check accepts must leave the same array.
TEST(Verify, AcceptsAnInterchangeOnlyIfItGivesTheSameResult) {
  constexpr long side = 6;
  constexpr long pitch = 16;
  constexpr long strip = 4;
  unsigned accepted = 0;
  for (long di = -2; di <= 2; di++)
    for (long dj = -2; dj <= 2; dj++) {
      NestBuilder built;
      const Polynomial i = built.loop(0, side - 1);
      const Polynomial j = built.loop(0, side - 1);
      const Polynomial at = (i + 2) * pitch + j + 2;
      built.store(0, at, built.load(0, at + di * pitch + dj));
      built.finish();
      const Node original = original_schedule(built.nest).children[0];

      std::vector<long> before(pitch * pitch);
      std::iota(before.begin(), before.end(), 0);
      std::vector<long> after = before;
      const auto run = [&](std::vector<long> &a, long row, long column) {
        a[(row + 2) * pitch + column + 2] = a[(row + 2 + di) * pitch + column + 2 + dj];
      };
      for (long row = 0; row < side; row++)
        for (long column = 0; column < side; column++)
          run(before, row, column);
      for (long first = 0; first < side; first += strip)
        for (long column = 0; column < side; column++)
          for (long row = first; row < std::min(side, first + strip); row++)
            run(after, row, column);

      const bool allowed =
          legal(built.nest, make_tile(0, strip, {sink(original, Depth::Innermost)}));
      EXPECT_EQ(allowed, before == after) << di << ", " << dj;
      accepted += allowed;
    }
  EXPECT_EQ(accepted, 17U);
}

} // namespace
} // namespace cleave
