// Random nests under random edits, legal and not. The verifier must accept exactly those that the
// interpreter cannot tell from the source.
#include <gtest/gtest.h>

#include "interpreter.h"
#include "model/describe.h"
#include "model/plan/force.h"
#include "model/schedule/print.h"
#include "model/schedule/verify.h"
#include "nest_builder.h"

namespace cleave::testing_support {
namespace {

constexpr long largest = 6; // Of the one input.

class RandomNest {
public:
  explicit RandomNest(Random &random) : random_(random), size_(built_.input("n", 0, largest)) {
    for (long roots = random.one_in(4) ? 2 : 1; roots > 0; roots--)
      add_loop({});
    Nest &nest = built_.nest;
    const std::size_t count = nest.statements.size();
    nest.conflicts.assign(count, std::vector<bool>(count));
    for (const Statement &a : nest.statements)
      for (const Statement &b : nest.statements)
        if (a.accesses_memory() && b.accesses_memory())
          nest.conflicts[a.access.id][b.access.id] = a.access.object == b.access.object;
  }

  const Nest &nest() const { return built_.nest; }

private:
  using Counters = std::vector<Polynomial>;

  void add_loop(Counters counters) {
    const bool sums = random_.one_in(3);
    const CarriedId sum = sums ? built_.init() : CarriedId();
    const bool is_triangle = !counters.empty() && random_.one_in(4);
    const Polynomial lower =
        is_triangle && random_.one_in(2) ? counters.back() : Polynomial(random_.one_in(5) ? 1 : 0);
    const Polynomial upper =
        is_triangle && lower.is_constant() ? counters.back() * random_.between(1, 2) : size_ - 1;
    counters.push_back(built_.loop(lower, upper));

    const StatementId before = sums ? built_.read(sum) : StatementId();
    const long inner =
        counters.size() < 3 && built_.nest.loops.size() < 4 ? random_.between(0, 2) : 0;
    if (inner == 0 || random_.one_in(3))
      add_assignment(counters, random_.one_in(3) ? before : none);
    for (long i = 0; i < inner; i++)
      add_loop(counters);
    if (inner == 0 && random_.one_in(2))
      add_assignment(counters, none);
    if (sums)
      built_.update(sum,
                    random_.one_in(4) ? load(counters) : built_.compute({before, load(counters)}));
    built_.end_loop();
    counters.pop_back();
    if (sums)
      place(built_.store(random_.between(0, objects - 1), 0, built_.final(sum)), counters);
  }

  void add_assignment(const Counters &counters, StatementId extra) {
    std::vector<StatementId> operands{load(counters)};
    if (extra != none)
      operands.push_back(extra);
    place(built_.store(random_.between(0, objects - 1), 0, built_.compute(operands)), counters);
  }

  StatementId load(const Counters &counters) {
    return place(built_.load(random_.between(0, objects), 0), counters);
  }

  // Gives the access ID three subscripts, mostly each its own counter and a small constant.
  StatementId place(StatementId id, const Counters &counters) {
    Access &access = built_.nest.statements[id].access;
    // What is only read is often the same for all iterations of the outermost loop.
    const bool is_shared = access.object == objects && random_.one_in(2);
    for (std::size_t i = 0; i < 3; i++) {
      Polynomial subscript = random_.one_in(3) ? random_.between(-1, 1) : 0;
      if (i < counters.size() && !random_.one_in(10) && !(is_shared && i == 0))
        subscript += random_.one_in(10) ? random_.pick(counters) : counters[i];
      access.subscripts.push_back(*subscript.as_affine());
      access.offset = access.offset * 16 + subscript;
    }
    return id;
  }

  static constexpr long objects = 4; // That are written. One more is only read.
  Random &random_;
  NestBuilder built_;
  Polynomial size_;
};

struct Tally {
  std::map<std::string, unsigned> accepted, rejected; // By the kind of the last edit.
};

class Experiment {
public:
  Experiment(unsigned seed, Tally &tally)
      : random_(seed), engine_(seed), made_(random_), nest_(made_.nest()), tally_(tally) {
    const Layout layout(source_schedule(nest_));
    for (long size = 0; size <= largest; size++)
      expected_.push_back(trace(layout, *Storage::assign(nest_, layout), size));
  }

  void run() {
    Sketch sketch{std::make_shared<const Layout>(source_schedule(nest_)), {}};
    if (const Sketch packed = random_packing(nest_, sketch, engine_); packed && is_legal(packed))
      sketch = packed;
    const std::size_t most = sketch.changes.size() + 5;
    for (unsigned i = 0; i < 14 && sketch.changes.size() < most && !testing::Test::HasFailure();
         i++) {
      const Edit edit = random_edit(nest_, *sketch.layout, 16, engine_);
      if (const Sketch next = sketch.then(nest_, edit); next && is_legal(next))
        sketch = next;
    }
  }

private:
  Trace trace(const Layout &layout, const Storage &storage, long size) {
    Point inputs(nest_.symbols.size());
    inputs[0] = size;
    return Interpreter(nest_, layout, storage, inputs, random_).trace();
  }

  // Whether one of so many RUNS, mostly at the largest size, differs from the source's.
  bool differs(const Layout &layout, const Storage &storage, unsigned runs) {
    for (unsigned run = 0; run < runs; run++) {
      const long size = run % 2 ? random_.between(0, largest) : largest;
      if (trace(layout, storage, size) != expected_[size])
        return true;
    }
    return false;
  }

  static std::string kind_of(const Sketch &sketch) {
    const Change &last = sketch.changes.back();
    const std::string words = print(last.edit, last.dim);
    if (const auto *group = std::get_if<edit::Group>(&last.edit.action))
      return group->grouping.mode == Grouping::Mode::Lanes ? "lanes" : "other group";
    for (const NodeId id : sketch.layout->nodes())
      if (const Node &node = sketch.layout->node(id);
          node.kind == Node::Kind::Strip && words.rfind("strip", 0) == 0 &&
          (sketch.layout->site(sketch.layout->site(id).parent).stripped & only(node.dim)))
        return "nested strip";
    return words.substr(0, words.find(' '));
  }

  bool is_legal(const Sketch &sketch) {
    const Layout &layout = *sketch.layout;
    const std::optional<Storage> storage = Storage::assign(nest_, layout);
    if (!storage)
      return false;
    SolverLimit limit({NestBuilder::steps, 1000 * NestBuilder::steps});
    const std::optional<Violation> violation = verify(nest_, layout, *storage, limit);
    const auto story = [&] { return dump(nest_) + dump(nest_, layout); };
    if (!violation) {
      EXPECT_FALSE(differs(layout, *storage, 3)) << "accepted:\n" << story();
      tally_.accepted[kind_of(sketch)]++;
    } else if (violation->rule == Rule::OrderKept) {
      EXPECT_TRUE(differs(layout, *storage, 400))
          << "rejected for S" << violation->first << " and S" << violation->second << ":\n"
          << story();
      tally_.rejected[kind_of(sketch)]++;
    } else {
      // An edit keeps the instances. It can only make a shape that cannot be generated.
      EXPECT_TRUE(violation->rule == Rule::WellFormed || violation->rule >= Rule::InputsArrive)
          << rule_name(violation->rule) << ":\n"
          << story();
    }
    return !violation;
  }

  Random random_;
  std::mt19937 engine_;
  RandomNest made_;
  const Nest &nest_;
  Tally &tally_;
  std::vector<Trace> expected_; // By size.
};

TEST(ScheduleProperty, VerifierAgreesWithInterpreter) {
  Tally tally;
  for (unsigned seed = 1; seed <= 320 && !HasFailure(); seed++) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Experiment(seed, tally).run();
  }
  for (const char *kind : {"distribute", "fuse", "sink", "skew", "strip", "nested strip", "lanes",
                           "other group", "split", "choose", "cut", "pack"})
    EXPECT_GE(tally.accepted[kind], 10U) << kind;
  for (const char *kind : {"distribute", "fuse", "sink", "lanes", "other group", "split", "cut"})
    EXPECT_GE(tally.rejected[kind], 5U) << kind;
}

} // namespace
} // namespace cleave::testing_support
