// Each rule of the legality check, against schedules and storage maps that no edit would make.
#include <gtest/gtest.h>

#include "model/domain.h"
#include "model/schedule/loop_facts.h"
#include "model/schedule/verify.h"
#include "nest_builder.h"

namespace cleave {

struct StorageForger {
  static Slot &slot(Storage &storage, SlotId id) { return storage.slots_[id]; }
  static Storage::Link &link(Storage &storage, unsigned step) {
    return storage.links_[storage.starts_[step]];
  }
  static SlotId &variable(Storage &storage, unsigned step) { return storage.variables_[step]; }
};

namespace {

using Mode = Grouping::Mode;
using Body = std::vector<Schedule>;

class Verify : public testing::Test {
protected:
  static Schedule steps(const std::vector<unsigned> &statements,
                        const std::vector<std::pair<Variable, Affine>> &binding = {}) {
    std::vector<Step> made;
    made.reserve(statements.size());
    for (const unsigned id : statements)
      made.push_back({StatementId(id), binding});
    return make_block(made);
  }

  Node shape(unsigned dim, Node::Kind kind = Node::Kind::For) const {
    Node node;
    node.kind = kind;
    node.dim = DimId(dim);
    node.rows = own_bounds(nest, LoopId(dim));
    return node;
  }
  Schedule loop(unsigned dim, const Body &body, const Grouping &grouping = {}) const {
    Node node = shape(dim);
    node.grouping = grouping;
    return with_children(node, body);
  }
  Schedule strip(unsigned dim, const Body &body, unsigned width = 256) const {
    Node node = shape(dim, Node::Kind::Strip);
    node.width = width;
    return with_children(node, body);
  }
  // A loop that begins SHIFT later, and ends CUT earlier.
  Schedule trimmed(unsigned dim, long shift, long cut, const Body &body) const {
    Node node = shape(dim);
    node.rows[0] -= Affine(shift);
    node.rows[1] -= Affine(cut);
    return with_children(node, body);
  }

  // The name of the rule that BODY breaks once FORGE has been at its storage map, or "".
  std::string broken(const Body &body, const std::function<void(Storage &)> &forge = {}) {
    const Layout layout(make_sequence(body));
    std::optional<Storage> storage = Storage::assign(nest, layout);
    if (!storage)
      return "no storage";
    if (forge)
      forge(*storage);
    const std::optional<Violation> violation = verify(nest, layout, *storage, built.limit);
    return violation ? rule_name(violation->rule) : "";
  }
  LoopFacts facts(const Body &body) {
    return find_loop_facts(nest, Layout(make_sequence(body)), built.limit);
  }

  NestBuilder built;
  Nest &nest = built.nest;
};

// u[i] = v[i - 1]; v[i] = w[i];
class BackwardFlow : public Verify {
protected:
  BackwardFlow() {
    const Polynomial i = built.loop(1, built.input("n"));
    built.store(0, i, built.load(1, i - 1));
    built.store(1, i, built.load(2, i));
    built.finish();
  }
  Variable counter() const { return nest.loops[0].counter; }
  const Schedule all = steps({0, 1, 2, 3});
};

TEST_F(BackwardFlow, AcceptsTheProducerFirst) {
  EXPECT_EQ(broken({strip(0, {loop(0, {steps({2, 3})}), loop(0, {steps({0, 1})})})}), "");
}

TEST_F(BackwardFlow, RejectsTheConsumerFirst) {
  EXPECT_EQ(broken({strip(0, {loop(0, {steps({0, 1})}), loop(0, {steps({2, 3})})})}), "order kept");
}

TEST_F(BackwardFlow, AllowsLanesOnlyWhenTheDependenceLeadsForward) {
  EXPECT_EQ(broken({loop(0, {all}, {Mode::Lanes, 1, 4})}), "order kept");
  EXPECT_EQ(broken({loop(0, {steps({2, 3, 0, 1})}, {Mode::Lanes, 1, 4})}), "");
  EXPECT_EQ(broken({loop(0, {all}, {Mode::Unrolled, 4})}), "");
}

TEST_F(BackwardFlow, RejectsAGroupThatCannotSlide) {
  EXPECT_EQ(
      broken({loop(0, {steps({2, 3, 0, 1})}, {Mode::Lanes, 1, 4, Grouping::Remainder::Overlap})}),
      "well formed");
}

TEST_F(BackwardFlow, RejectsALoopWithinItself) {
  EXPECT_EQ(broken({loop(0, {loop(0, {all})})}), "well formed");
}

TEST_F(BackwardFlow, RejectsABindingThatSkipsInstances) {
  EXPECT_EQ(broken({loop(0, {steps({0, 1, 2, 3}, {{counter(), Affine::variable(counter(), 2)}})})}),
            "unimodular");
}

TEST_F(BackwardFlow, RejectsALoadPastTheEnd) {
  EXPECT_EQ(broken({trimmed(0, 0, -1, {steps({2})}), loop(0, {all})}), "within domain");
}

TEST_F(BackwardFlow, RejectsAStripThatIsTooShort) {
  Node shorter = *strip(0, {loop(0, {all})});
  shorter.rows[1] -= Affine(1);
  EXPECT_EQ(broken({std::make_shared<const Node>(shorter)}), "loose rows trim");
}

TEST_F(BackwardFlow, RejectsALostOrRepeatedStore) {
  EXPECT_EQ(broken({loop(0, {steps({0, 1})})}), "each instance once");
  EXPECT_EQ(broken({loop(0, {steps({0, 1, 1, 2, 3})})}), "each instance once");
  EXPECT_EQ(broken({trimmed(0, 1, 0, {all})}), "each instance once");
}

TEST_F(BackwardFlow, AcceptsAShiftWithItsBounds) {
  EXPECT_EQ(broken({trimmed(
                0, 3, -3, {steps({0, 1, 2, 3}, {{counter(), Affine::variable(counter()) - 3}})})}),
            "");
}

TEST_F(BackwardFlow, HasNoPlaceForAValueThatCrossesLoopsWithoutAStrip) {
  EXPECT_EQ(broken({loop(0, {steps({2})}), loop(0, {steps({0, 1, 3})})}), "no storage");
}

TEST_F(BackwardFlow, RejectsAValueThatWasNotMadeForEachIteration) {
  EXPECT_EQ(broken({strip(0, {trimmed(0, 1, 0, {steps({2})}), loop(0, {steps({0, 1, 3})})})}),
            "inputs arrive");
}

TEST_F(BackwardFlow, RejectsABufferThatIsReusedWhileLive) {
  const Body body{strip(0, {loop(0, {steps({2})}), loop(0, {steps({0, 1, 3})})})};
  EXPECT_EQ(broken(body), "");
  EXPECT_EQ(broken(body, [](Storage &it) { StorageForger::slot(it, SlotId(0)).axes.clear(); }),
            "inputs arrive");
}

TEST_F(BackwardFlow, RejectsAnInputFromAnotherStatement) {
  EXPECT_EQ(broken({loop(0, {all})},
                   [](Storage &it) { StorageForger::link(it, 3).producer = StepId(0); }),
            "inputs arrive");
}

TEST_F(BackwardFlow, PromisesIndependenceOnlyWhenTheDependenceLeadsForward) {
  EXPECT_TRUE(facts({loop(0, {all}, {Mode::Delegated})}).independent.empty());
  EXPECT_EQ(facts({loop(0, {steps({2, 3, 0, 1})}, {Mode::Delegated})}).independent.size(), 1U);
}

TEST_F(BackwardFlow, PromisesNoIndependenceForTwoTypesAtOneAddress) {
  nest.statements[3].type = TypeId(1);
  EXPECT_TRUE(facts({loop(0, {steps({2, 3, 0, 1})}, {Mode::Delegated})}).independent.empty());
}

TEST_F(BackwardFlow, ForwardsTheStoreOfTheIterationBefore) {
  const std::map<StepId, StepId> expected{{StepId(0), StepId(3)}};
  EXPECT_EQ(facts({loop(0, {all})}).forwarded, expected);
}

TEST_F(BackwardFlow, FillsAVectorOnlyIfTheFactsSaySo) {
  const Body body{
      loop(0, {steps({2, 3, 0, 1})}, {Mode::Lanes, 2, 4, Grouping::Remainder::Overlap})};
  nest.facts.require_nonnegative(nest.loops[0].upper - Affine(3));
  EXPECT_TRUE(facts(body).fill_a_vector.empty());
  nest.facts.require_nonnegative(nest.loops[0].upper - Affine(4));
  EXPECT_EQ(facts(body).fill_a_vector.size(), 1U);
}

// for j { t = 0; for k t = t + b[k][j]; c[j] = t; }
class ColumnSums : public Verify {
protected:
  ColumnSums() {
    const Polynomial n = built.input("n");
    const Polynomial j = built.loop(0, n - 1);
    const CarriedId sum = built.init();
    const Polynomial k = built.loop(0, n - 1);
    const StatementId before = built.read(sum);
    built.update(sum, built.compute({before, built.load(0, k * n + j)}));
    built.end_loop();
    built.store(1, j, built.final(sum));
    built.finish();
  }
  const Schedule start = steps({0}), add = steps({1, 2, 3, 4}), finish = steps({5, 6});
  Body interchanged() const {
    return {strip(0, {loop(0, {start}), loop(1, {loop(0, {add})}), loop(0, {finish})})};
  }
};

TEST_F(ColumnSums, AcceptsLanesAcrossTheSumsButNotAlongOne) {
  EXPECT_EQ(broken({loop(0, {start, loop(1, {add}), finish}, {Mode::Lanes, 2, 4})}), "");
  EXPECT_EQ(broken({loop(0, {start, loop(1, {add}, {Mode::Lanes, 1, 4}), finish})}),
            "variables stay");
}

TEST_F(ColumnSums, RepeatsWholeSumsButNotAPartOfOne) {
  const Grouping repeating{Mode::Lanes, 1, 4, Grouping::Remainder::Repeat};
  EXPECT_EQ(broken({loop(0, {start, loop(1, {add}), finish}, repeating)}), "");
  EXPECT_EQ(broken({strip(
                0, {loop(0, {start}), loop(1, {loop(0, {add}, repeating)}), loop(0, {finish})})}),
            "well formed");
}

TEST_F(ColumnSums, RejectsOneRegisterForAllSums) {
  EXPECT_EQ(broken(interchanged()), "");
  EXPECT_EQ(
      broken(interchanged(),
             [](Storage &it) { StorageForger::slot(it, it.variable(StepId(0))).axes.clear(); }),
      "variables stay");
}

TEST_F(ColumnSums, RejectsAFinalValueBeforeTheLoop) {
  EXPECT_EQ(broken({loop(0, {start, finish, loop(1, {add})})}), "order kept");
}

// for i { a[i] = last; last = b[i]; }
class Delay : public Verify {
protected:
  Delay() {
    const Polynomial n = built.input("n");
    const CarriedId last = built.init();
    const Polynomial i = built.loop(0, n - 1);
    built.store(0, i, built.read(last));
    built.update(last, built.load(1, i));
    built.finish();
  }
  const Schedule reads = steps({1, 2}), updates = steps({3, 4});
};

TEST_F(Delay, AcceptsAllReadsOfAStripAfterAllUpdates) {
  const Body body{steps({0}), strip(0, {loop(0, {updates}), loop(0, {reads})})};
  EXPECT_EQ(broken(body), "");
  EXPECT_EQ(broken(body, [](Storage &it) { StorageForger::variable(it, 3) = it.home(StepId(3)); }),
            "delays hold");
}

TEST_F(Delay, RejectsTheUpdateFirstInOneLoop) {
  EXPECT_EQ(broken({steps({0}), loop(0, {updates, reads})}), "order kept");
}

// for k for i c[i] = c[i] + a[k];   with i and k interchanged
TEST_F(Verify, KeepsAnElementInARegisterOnlyIfNothingElseTouchesIt) {
  const Polynomial n = built.input("n");
  const Polynomial k = built.loop(0, n - 1);
  const Polynomial i = built.loop(0, n - 1);
  built.store(0, i, built.compute({built.load(0, i)}));
  built.store(1, k * n + i, built.load(0, k));
  built.finish();
  EXPECT_EQ(facts({loop(1, {loop(0, {steps({0, 1, 2})})})}).sunk.size(), 1U);
  EXPECT_TRUE(facts({loop(1, {loop(0, {steps({0, 1, 2, 3, 4})})})}).sunk.empty());
  EXPECT_TRUE(facts({loop(0, {loop(1, {steps({0, 1, 2, 3, 4})})})}).hoisted.empty());
  EXPECT_EQ(facts({loop(0, {loop(1, {steps({3, 4})})})}).hoisted.size(), 1U);
}

} // namespace
} // namespace cleave
