#include "model/plan/stock.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>

#include "model/plan/grouping.h"
#include "model/plan/moves.h"
#include "model/plan/tuning.h"
#include "model/plan/vectorizer.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;

// Whether statement ID lets GCC interchange INNER with the loop around it. It regroups only a sum
// that runs through both, and reads only subscripts that it can test without a guard.
bool survives_interchange(const Context &context, StatementId id, LoopId inner) {
  const Nest &nest = context.nest();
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
    return context.stride(id, dim_of(inner)) && context.stride(id, dim_of(outer));
  return statement.kind != Kind::Load || statement.access.affine();
}

// Whether INNER is the one loop inside its parent, and has the same bounds in all of its runs.
bool is_simple_pair(const Nest &nest, LoopId inner) {
  const Loop &loop = nest.loops[inner];
  return loop.parent != none && loop.gate == none &&
         !((nest.loops_in(loop.lower) | nest.loops_in(loop.upper)) & only(loop.parent)) &&
         std::count_if(nest.loops.begin(), nest.loops.end(), [&](const Loop &other) {
           return other.parent == inner || other.parent == loop.parent;
         }) == 1;
}

bool gcc_interchanges(const Context &context, LoopId inner) {
  for (const StatementId id : context.nest().statement_ids())
    if (!survives_interchange(context, id, inner))
      return false;
  return context.machine().stock_interchanges;
}

// GCC vectorizes an outer loop only if it needs no test for overlap, holds no branch, and walks
// along rows whose pitch is a constant.
bool gcc_vectorizes_outer(const Context &context, LoopId inner, unsigned overlap_checks) {
  const Nest &nest = context.nest();
  const LoopId outer = nest.loops[inner].parent;
  for (const StatementId id : nest.statement_ids()) {
    const Statement &it = nest.statements[id];
    if (!(nest.chain_set(it.loop) & only(outer)))
      continue;
    const std::optional<long> across = context.stride(id, dim_of(outer));
    const bool is_regular =
        across && (*across == 0 || *across == it.access.size) && context.stride(id, dim_of(inner));
    if (it.predicate != none || !it.work.vectorizable || (it.accesses_memory() && !is_regular))
      return false;
  }
  return overlap_checks == 0;
}

// The guard tests each pair of arrays once. GCC tests each pair of their rows.
double gcc_overlap_checks(const Context &context, unsigned overlap_checks) {
  std::map<std::pair<ObjectId, ObjectId>, double> pairs;
  for (const Stream &written : context.streams())
    for (const Stream &other : context.streams())
      if (written.is_written && other.object != written.object)
        pairs[std::minmax(written.object, other.object)] +=
            written.rows * other.rows / (other.is_written ? 2 : 1);
  double rows = 0;
  for (const auto &[objects, count] : pairs)
    rows += count;
  return pairs.empty() ? overlap_checks : overlap_checks * rows / static_cast<double>(pairs.size());
}

// The nest as GCC's vectorizer gets it: a loop whose exit test comes before its work has been
// turned round, a test that was a branch is evaluated for every lane, and a floating sum takes the
// lanes in turn.
std::optional<Nest> as_gcc_prepares_it(const Nest &nest) {
  const auto follows_exit = [&](const Statement &it) {
    return it.predicate != none && it.loop != none && it.predicate == nest.loops[it.loop].continues;
  };
  const auto turned = std::count_if(nest.statements.begin(), nest.statements.end(), follows_exit);
  const auto working = std::count_if(nest.statements.begin(), nest.statements.end(),
                                     [](const Statement &it) { return it.work.slots > 0; });
  const bool turns = 2 * turned > working;
  const IdRange<StatementId> all = nest.statement_ids();
  if (!turns && std::none_of(all.begin(), all.end(), [&](StatementId id) {
        return nest.statements[id].work.was_branch || is_sum_in_order(nest, id);
      }))
    return std::nullopt;
  Nest prepared = nest;
  for (const StatementId id : all) {
    Statement &it = prepared.statements[id];
    it.work.maskable |= it.work.was_branch;
    it.work.adds_lanes_in_turn = is_sum_in_order(nest, id);
    if (turns && follows_exit(it))
      it.predicate = none;
  }
  return prepared;
}

// The nest with the work of each loop that stores to neighbouring elements shared among them, as
// GCC's vectorizer for straight code would have it. Empty if it has no such loop.
std::optional<Nest> with_neighbours_paired(const Nest &nest) {
  LoopSet paired = 0;
  for (const Statement &a : nest.statements)
    for (const Statement &b : nest.statements)
      if (a.kind == Kind::Store && b.kind == Kind::Store && a.loop != none && a.loop == b.loop &&
          a.predicate == b.predicate && a.access.affine() && a.access.object == b.access.object &&
          b.access.offset == a.access.offset + Polynomial(a.access.size))
        paired |= only(a.loop);
  if (!paired)
    return std::nullopt;
  Nest made = nest;
  for (Statement &it : made.statements)
    if (it.loop != none && (paired & only(it.loop)))
      it.work.slots /= tuning::paired_speed_up;
  return made;
}

class StockPasses {
public:
  StockPasses(const Context &context, const std::vector<Scenario> &scenarios)
      : context_(context), machine_(context.machine()), nest_(context.nest()),
        search_(context, terms_) {
    terms_.scenarios = scenarios;
    terms_.buffer_bytes = terms_.frame_bytes = terms_.effort = ULONG_MAX;
    best_ = search_.price({std::make_shared<const Layout>(source_schedule(nest_)), {}});
  }

  const Candidate &best() const { return best_; }

  void run(unsigned overlap_checks) {
    const bool vectorizes = stock_vectorizes(context_, overlap_checks);
    for (const NodeId id : Span::inside(best_.layout(), root_node).loops(best_.layout(), false)) {
      if (id >= best_.layout().node_count() || !best_.layout().is_innermost(id))
        continue;
      const Sketch start = best_.sketch;
      // A call to the library is as fast as a vector loop.
      if (vectorizes ||
          (machine_.stock_calls_library && only_moves(*start.layout, id, overlap_checks == 0)))
        offer(delegated(context_, start, Span::of(*start.layout, id)));
      distribute(start, id);
      if (vectorizes)
        move_outer_loop(start, id, overlap_checks);
    }
  }

private:
  // GCC does not weigh code against time as a plan does.
  void offer(const Sketch &sketch) {
    if (Candidate rival = search_.price(sketch); rival && rival.cycles[0] < best_.cycles[0])
      best_ = std::move(rival);
  }

  // Whether LOOP only fills an array or, with MAY_LOAD, copies one.
  bool only_moves(const Layout &layout, NodeId loop, bool may_load) const {
    const IdRange<StepId> steps = layout.steps(loop);
    return std::all_of(steps.begin(), steps.end(), [&](StepId step) {
      const StatementId id = layout.step(step).statement;
      const Statement &it = nest_.statements[id];
      return (it.kind == Kind::Store || (it.kind == Kind::Load && may_load)) &&
             it.predicate == none &&
             context_.stride(id, layout.node(loop).dim) == it.access.size.to_long();
    });
  }

  // That pass makes its own tests for overlap, and leaves the vectorizer only those within each
  // part.
  void distribute(const Sketch &start, NodeId inner) {
    if (!machine_.stock_distributes || nest_.variables)
      return;
    const Partitions partitions(context_, *start.layout, inner);
    if (const auto parts = partitions.edit_for(partitions.sharing_nothing());
        parts && parts->parts.size() > 1)
      offer(
          delegated(context_, start.then(nest_, {inner, *parts}), Span::of(*start.layout, inner)));
  }

  // Interchange, and the vectorizing of an outer loop.
  void move_outer_loop(const Sketch &start, NodeId inner, unsigned overlap_checks) {
    const Layout &layout = *start.layout;
    const LoopId loop = origin_of(layout.node(inner).dim);
    const NodeId outer = layout.site(inner).parent;
    if (!is_simple_pair(nest_, loop))
      return;
    if (gcc_interchanges(context_, loop))
      if (const Candidate swapped = sunk(search_, start, outer, 0))
        offer(delegated(context_, swapped.sketch, Span::of(layout, outer)));
    const unsigned lanes = machine_.lane_bytes / element_bytes(context_, layout, outer).first;
    if (lanes > 1 && gcc_vectorizes_outer(context_, loop, overlap_checks))
      offer(start.then(nest_, {outer, edit::Group{{Grouping::Mode::Lanes, 1, lanes}}}));
  }

  const Context &context_;
  const Machine &machine_;
  const Nest &nest_;
  Terms terms_;
  Search search_;
  Candidate best_;
};

} // namespace

LoopId loop_with_closed_form(const Context &context) {
  const Nest &nest = context.nest();
  LoopSet works = 0;
  for (const StatementId id : nest.statement_ids())
    if (const Statement &it = nest.statements[id];
        it.loop != none &&
        (it.kind == Kind::Update
             ? it.work.is_floating || !is_reduction(nest, id)
             : it.writes() || (it.accesses_memory() && (context.varies(id) & only(it.loop))) ||
                   it.kind == Kind::Index))
      works |= nest.chain_set(it.loop);
  for (const Statement &it : nest.statements)
    if (it.kind == Kind::Update && !(works & only(it.loop)))
      return it.loop;
  return none;
}

bool stock_vectorizes(const Context &context, unsigned overlap_checks) {
  const Machine &machine = context.machine();
  if (machine.stock_vectorizes)
    return gcc_overlap_checks(context, overlap_checks) <= machine.most_alias_checks;
  if (!machine.stock_vectorizes_cheaply || overlap_checks || !machine.vector_bytes)
    return false;
  const std::optional<double> trips = constant_trips(context.nest().loops.back());
  return machine.cheap_includes_remainders ||
         (trips &&
          std::fmod(*trips, static_cast<double>(machine.vector_bytes) / sizeof(float)) == 0);
}

// A context like SOURCE for NEST, which differs from its own only in what the statements cost.
const Context &Stock::keep(const Context &source, Nest nest) {
  const Nest &kept = nests_.emplace_back(std::move(nest));
  const Dependences &dependences = source.dependences(Layout(source_schedule(kept)), root_node);
  return contexts_.emplace_back(kept, std::vector<Dependences>{dependences}, source.machine());
}

Stock::Stock(const Context &context, const std::vector<Scenario> &scenarios, bool is_scalar,
             unsigned overlap_checks) {
  std::optional<Nest> prepared = !is_scalar && stock_vectorizes(context, overlap_checks)
                                     ? as_gcc_prepares_it(context.nest())
                                     : std::nullopt;
  StockPasses passes(prepared ? keep(context, std::move(*prepared)) : context, scenarios);
  source_instructions_ = passes.best().estimate->instructions();
  if (!is_scalar)
    passes.run(overlap_checks);
  best_ = passes.best();

  if (!context.machine().stock_pairs_neighbours || !best_.sketch.changes.empty())
    return;
  if (std::optional<Nest> paired = with_neighbours_paired(context.nest()))
    best_ = StockPasses(keep(context, std::move(*paired)), scenarios).best();
}

} // namespace cleave
