#include "analysis/lift/bounds.h"

#include "analysis/lift/checks.h"
#include "analysis/lift/effects.h"
#include "analysis/lift/prefix.h"
#include "gcc/blocks.h"

namespace cleave {
namespace {

gcond *test_on(edge taken) { return test_ending(taken->src); }

// The PHI of LOOP's header that OPERAND is, or is one step away from.
gphi *counter_behind(tree operand, const class loop *loop) {
  for (unsigned steps = 0; steps < 3 && TREE_CODE(operand) == SSA_NAME; steps++) {
    gimple *definition = SSA_NAME_DEF_STMT(operand);
    if (auto *phi = dyn_cast<gphi *>(definition))
      return gimple_bb(phi) == loop->header ? phi : nullptr;
    const std::optional<Operation> operation = read_operation(operand);
    if (!operation)
      break;
    operand = operation->first();
  }
  return nullptr;
}

// Copies to MODEL what GCC knows of how often LOOP iterates. GCC counts the latch, which runs once
// less than the body.
void read_trips(class loop *loop, Loop &model) {
  HOST_WIDE_INT latches = estimated_loop_iterations_int(loop);
  if (latches < 0)
    latches = likely_max_loop_iterations_int(loop);
  model.likely_trips = static_cast<double>(latches) + 1;
  model.most_trips = max_loop_iterations_int(loop) + 1UL;
  if (profile_status_for_fn(cfun) == PROFILE_READ)
    model.measured_trips = static_cast<double>(expected_loop_iterations_unbounded(loop)) + 1;
}

class BoundLifter {
public:
  BoundLifter(Region &region, Invariants &invariants, Symbols &symbols, Forms &forms,
              Conditions &conditions, Nest &nest, Assumptions &assumptions)
      : region_(region), invariants_(invariants), symbols_(symbols), forms_(forms),
        conditions_(conditions), nest_(nest), assumptions_(assumptions),
        ends_(region.loops.size()) {}

  Result<Assumed> run(bool keep_data_checks) {
    for (const RegionLoop &loop : region_.loops)
      declare(loop);
    conditions_.learn_from_dominators();
    // The guard's first terms repeat the tests that lead to its loads, in their order.
    for (const Event &event : region_.events)
      if (MaybeRefusal refusal = pass(event))
        return *refusal;
    assumptions_.keep_first();
    Assumed assumed{branches_, {}, {}};
    if (region_.is_prefix && !end_prefix(assumed))
      return uncounted(first_loop);
    for (const LoopId id : nest_.loop_ids())
      if (!justify(id))
        return uncounted(id);
    for (const Event &event : region_.events) {
      if (!event.is_check || (keep_data_checks && must_stay(event)))
        continue;
      if (event.kind == Event::Kind::Check && !always_passes(event))
        return undecided(event);
      assumed.checks.push_back(event);
    }
    return assumed;
  }

private:
  // What must hold for a loop to end where its bounds say.
  struct End {
    Needs needs;
    Polynomial pace = 1; // By which its exit test comes nearer in each iteration.
    // Nonnegative if a test for inequality is hit exactly rather than stepped over.
    Polynomial overshoot;
  };

  MaybeRefusal pass(const Event &event) {
    if (event.replayed)
      replay(event);
    if (event.kind == Event::Kind::Enter)
      choose_first_value(event.loop);
    if (event.kind == Event::Kind::Leave && !find_last_value(event.loop, event.taken))
      return uncounted(event.loop);
    if (event.kind == Event::Kind::Milestone && guard_loads_after(event))
      return reach(event);
    return std::nullopt;
  }

  static Refusal undecided(const Event &check) {
    return Refusal{"check-depends-on-data",
                   "the check" + at_line(check.statement()) + " cannot be decided before the loop"};
  }

  Refusal uncounted(LoopId id) {
    region_.uncounted = region_.loops[id].loop;
    return Refusal{"not-countable", (id ? "the number of iterations of the loop" +
                                              at_line(test_on(region_.loops[id].exit))
                                        : "its number of iterations") +
                                        std::string(" cannot be computed beforehand")};
  }

  gphi *tested_counter(LoopId id) const {
    const gcond *test = test_on(region_.loops[id].exit);
    gphi *phi = counter_behind(gimple_cond_lhs(test), region_.loops[id].loop);
    return phi ? phi : counter_behind(gimple_cond_rhs(test), region_.loops[id].loop);
  }

  void declare(const RegionLoop &source) {
    const LoopId id = nest_.add_loop(source.parent);
    Loop &loop = nest_.loops[id];
    loop.lower = id == first_loop ? long{region_.peeled} : 0;
    loop.is_cascade = id == first_loop && region_.peeled && source.loop->inner;
    loop.has_ivdep = source.loop->safelen > 1 && !source.loop->inner;
    read_trips(source.loop, loop);
    loop.line = line_of(source.location());
    forms_.open(id, loop.lower);
  }

  void replay(const Event &event) {
    const gcond *test = test_on(event.taken);
    for (tree operand : {gimple_cond_lhs(test), gimple_cond_rhs(test)})
      conditions_.meet(forms_.needs_of(operand), true);
    GuardTerm term;
    term.kind = GuardTerm::Kind::Branch;
    term.subject = branches_.size();
    branches_.push_back(event.taken);
    assumptions_.add(term);
    // Signed arithmetic is known not to overflow only where it runs.
    if (event.kind == Event::Kind::Branch &&
        (region_.find(event.taken->src)->reached ||
         (!region_.defines(gimple_cond_lhs(test)) && !region_.defines(gimple_cond_rhs(test)))))
      conditions_.learn_from(event.taken);
  }

  // Whether the guard may repeat something, from beyond MILESTONE, that could fault.
  bool guard_loads_after(const Event &milestone) {
    basic_block from = milestone.inner == none ? gimple_bb((&milestone - 1)->call)
                                               : region_.loops[milestone.inner].exit->dest;
    for (std::size_t i = region_.find(from)->position; i < region_.blocks.size(); i++)
      for (auto it = gsi_start_nondebug_bb(region_.blocks[i]); !gsi_end_p(it);
           gsi_next_nondebug(&it))
        if (gimple *stmt = gsi_stmt(it); is_gimple_assign(stmt) && !gimple_vdef(stmt) &&
                                         invariants_.must_be_reached(stmt) &&
                                         invariants_.known_at_first(gimple_assign_lhs(stmt)))
          return true;
    return false;
  }

  // Has the guard test that the original gets to MILESTONE in the first iteration of the loops
  // around it. Their last iterations may not be known yet: a bound may be loaded further on.
  MaybeRefusal reach(const Event &milestone) {
    const std::vector<Loop> before = nest_.loops;
    for (const LoopId id : nest_.chain(milestone.loop)) {
      if (!nest_.loops[id].limits.empty())
        return uncounted(id);
      nest_.loops[id].upper = nest_.loops[id].lower;
    }
    const auto is_passed = [&](LoopId id) {
      return milestone.inner != none && (nest_.chain_set(id) & only(milestone.inner));
    };
    for (const LoopId id : nest_.loop_ids())
      if (is_passed(id) && !justify(id))
        return uncounted(id);
    for (const Event &check : region_.events)
      if (check.kind == Event::Kind::Check &&
          (milestone.inner == none ? &check + 1 == &milestone : is_passed(check.loop)) &&
          !always_passes(check))
        return undecided(check);
    nest_.loops = before;
    conditions_.forget_iterations();
    return std::nullopt;
  }

  // Makes END a bound of loop ID: the upper one if SIGN is 1. Of a minimum or a maximum, the part
  // that follows an outer counter tells most about the loop's length, and the others become limits.
  bool set_bound(LoopId id, int sign, const Polynomial &end) {
    std::optional<std::vector<Polynomial>> ends = conjuncts_of(nest_, end * Polynomial(sign));
    if (!ends)
      return false;
    std::stable_partition(ends->begin(), ends->end(),
                          [&](const Polynomial &it) { return nest_.loops_in(it) != 0; });
    std::vector<Affine> rows;
    for (const Polynomial &each : *ends) {
      const std::optional<Affine> row = nest_.is_plain(each) ? nest_.linearise(each) : std::nullopt;
      if (!row || (nest_.loops_in(each) & ~nest_.chain_set(nest_.loops[id].parent)))
        return false;
      rows.push_back(*row);
    }
    Loop &loop = nest_.loops[id];
    (sign > 0 ? loop.upper : loop.lower) = rows[0] * sign;
    for (std::size_t i = 1; i < rows.size(); i++)
      loop.limits.push_back(rows[i] - Affine::variable(loop.counter, sign));
    return true;
  }

  // A counter that starts from an outer one, as in `for (r = c; ...)`, keeps that start. Counting
  // from zero instead would shear the domain, and an interchange would then walk its diagonals.
  void choose_first_value(LoopId id) {
    gphi *phi = nest_.loops[id].parent != none ? tested_counter(id) : nullptr;
    const MaybeForm step = phi ? forms_.step(phi) : std::nullopt;
    if (!step || !step->value.is_constant() || abs(step->value.constant()) != 1)
      return;
    edge entry = loop_preheader_edge(region_.loops[id].loop);
    const MaybeForm first = forms_.of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src);
    if (!first || first->base)
      return;
    Polynomial start;
    for (const auto &[monomial, coefficient] : first->value.terms())
      if (monomial.size() == 1 && abs(coefficient) == 1 &&
          nest_.loops_in(Polynomial::variable(monomial[0])))
        start += Polynomial::term(monomial, coefficient * step->value.constant());
    if (set_bound(id, -1, start))
      forms_.open(id, start);
  }

  bool end_prefix(Assumed &assumed) {
    const std::optional<Prefix> prefix =
        count_prefix(region_, invariants_, symbols_, forms_, conditions_);
    if (!prefix)
      return false;
    const Polynomial last = Polynomial::variable(prefix->count) - Polynomial(1);
    // A scratch array is stale until the next iteration has filled it, so the guard must also show
    // that nothing else in that iteration reads it. Only whole groups will run.
    set_bound(first_loop, 1, last + Polynomial(region_.group ? 1 : 0));
    forms_.close(first_loop, last);
    ends_[first_loop].needs = prefix->needs;
    assumed.prefix_count = prefix->count;
    return std::all_of(prefix->demands.begin(), prefix->demands.end(), [&](const Polynomial &it) {
      // In the first iteration, which is where it is least, even if the prefix turns out empty.
      const Variable counter = nest_.loops[first_loop].counter;
      return assumptions_.require(it.coefficient(counter), {}) &&
             assumptions_.require(it.substituted(counter, 0), {});
    });
  }

  // STAY is taken while `room - pace * counter` is nonnegative, or while it is not zero. A pace
  // that is known only at run time is taken to be positive.
  bool find_last_value(LoopId id, edge stay) {
    const std::optional<std::vector<SignTest>> test = conditions_.comparisons(stay);
    if (!test || test->size() != 1)
      return false;
    const Variable counter = nest_.loops[id].counter;
    const bool unequal = test->front().unequal;
    Polynomial value = test->front().form.value;
    if (!value.mentions(counter))
      return false;
    if (unequal && value.coefficient(counter).terms().rbegin()->second > 0)
      value = -value;
    const Polynomial pace = -value.coefficient(counter);
    if (pace.is_constant() && pace.constant() <= 0)
      return false;
    const Polynomial room = value.substituted(counter, 0);
    const std::optional<Polynomial> last = symbols_.divide(unequal ? room : room + pace, pace);
    if (!last || !set_bound(id, 1, *last))
      return false;
    forms_.close(id, *last);
    ends_[id] = {test->front().form.needs, pace, unequal ? *last * pace - room : Polynomial()};
    return true;
  }

  // The bounds are right if the test's forms are exact up to the last iteration, and if that is no
  // earlier than the first, which the body runs whatever the test says.
  bool justify(LoopId id) {
    const Path &entry = region_.paths[region_.loops[id].entry];
    const Where entered = conditions_.where(entry.parent, nest_.loops[id].parent);
    return assumptions_.require(ends_[id].pace - Polynomial(1), {}) &&
           assumptions_.require(forms_.last_of(id) - forms_.first_of(id), entered) &&
           assumptions_.require(ends_[id].overshoot, entered) &&
           conditions_.meet(ends_[id].needs, true);
  }

  // A check whose failure is reported cannot stay: the model has no path through the report.
  bool must_stay(const Event &check) {
    if (check.kind != Event::Kind::Check ||
        (check.taken && !loop_exits_from_bb_p(region_.root, check.taken->src)))
      return false;
    const std::optional<std::vector<SignTest>> all = demands_of(check, forms_, conditions_);
    return !all || needs_scan(*all, forms_);
  }

  bool always_passes(const Event &check) {
    const std::optional<std::vector<SignTest>> all = demands_of(check, forms_, conditions_);
    if (!all)
      return false;
    const Where here = conditions_.where(gimple_bb(check.statement()));
    return std::all_of(all->begin(), all->end(), [&](const SignTest &comparison) {
      Polynomial value = comparison.form.value;
      if (comparison.unequal)
        value = (approaches_from_below(value, check.loop) ? -value : value) - Polynomial(1);
      return conditions_.meet(comparison.form.needs, true) && assumptions_.require(value, here);
    });
  }

  // A test for inequality stands for a bound that the counters move towards.
  bool approaches_from_below(const Polynomial &value, LoopId loop) const {
    for (; loop != none; loop = nest_.loops[loop].parent)
      if (value.mentions(nest_.loops[loop].counter))
        return value.coefficient(nest_.loops[loop].counter).terms().rbegin()->second > 0;
    return false;
  }

  Region &region_;
  Invariants &invariants_;
  Symbols &symbols_;
  Forms &forms_;
  Conditions &conditions_;
  Nest &nest_;
  Assumptions &assumptions_;
  std::vector<End> ends_; // By loop.
  std::vector<edge> branches_;
};

} // namespace

Result<Assumed> lift_bounds(Region &region, bool keep_data_checks, Invariants &invariants,
                            Symbols &symbols, Forms &forms, Conditions &conditions, Nest &nest,
                            Assumptions &assumptions) {
  return BoundLifter(region, invariants, symbols, forms, conditions, nest, assumptions)
      .run(keep_data_checks);
}

} // namespace cleave
