#include "analysis/lift/bounds.h"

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
    if (!is_gimple_assign(definition))
      break;
    operand = gimple_assign_rhs1(definition);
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
  BoundLifter(Lifted &lifted, Forms &forms, Conditions &conditions)
      : lifted_(lifted), region_(lifted.region), nest_(lifted.nest), forms_(forms),
        conditions_(conditions), needs_(region_.loops.size()), exact_(region_.loops.size()) {}

  MaybeRefusal run() {
    for (LoopId id = 0; id < region_.loops.size(); id++)
      declare(id);
    conditions_.learn_from_dominators();
    // The guard's first terms repeat the tests that lead to its loads, in their order.
    for (const Event &event : region_.events)
      if (event.replayed)
        replay(event);
    for (const Event &event : region_.events)
      if (event.kind == Event::Kind::Enter)
        choose_first_value(event.loop);
      else if (event.kind == Event::Kind::Leave && !find_last_value(event.loop, event.taken))
        return uncounted(event.loop);
    for (LoopId id = 0; id < region_.loops.size(); id++)
      if (!justify(id))
        return uncounted(id);
    for (const Event &event : region_.events)
      if (event.kind == Event::Kind::Check && !always_passes(event))
        return Refusal{"check-depends-on-data", "the check" + at_line(test_on(event.taken)) +
                                                    " cannot be decided before the loop"};
    return std::nullopt;
  }

private:
  Refusal uncounted(LoopId id) const {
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

  void declare(LoopId id) {
    const RegionLoop &source = region_.loops[id];
    Loop &loop = nest_.loops[nest_.add_loop(source.parent)];
    loop.lower = long{lifted_.peeled};
    read_trips(source.loop, loop);
    loop.line = line_of(source.location());
  }

  void replay(const Event &event) {
    const gcond *test = test_on(event.taken);
    for (tree operand : {gimple_cond_lhs(test), gimple_cond_rhs(test)})
      conditions_.meet(forms_.needs_of(operand), true);
    GuardTerm term;
    term.kind = GuardTerm::Kind::Branch;
    term.subject = lifted_.branches.size();
    lifted_.branches.push_back(event.taken);
    lifted_.assumptions.add(term);
    // Signed arithmetic is known not to overflow only where it runs.
    if (event.kind == Event::Kind::Branch &&
        (region_.find(event.taken->src)->reached ||
         (!region_.defines(gimple_cond_lhs(test)) && !region_.defines(gimple_cond_rhs(test)))))
      conditions_.learn_from(event.taken);
  }

  // A counter that starts from an outer one, as in `for (r = c; ...)`, keeps that start. Counting
  // from zero instead would shear the domain, and an interchange would then walk its diagonals.
  void choose_first_value(LoopId id) {
    gphi *phi = id ? tested_counter(id) : nullptr;
    const MaybeForm step = phi ? forms_.step(phi) : std::nullopt;
    if (!step || !step->value.is_constant() || abs(step->value.constant()) != 1)
      return;
    edge entry = loop_preheader_edge(region_.loops[id].loop);
    const MaybeForm first = forms_.of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src);
    if (!first || first->base)
      return;
    for (const auto &[monomial, coefficient] : first->value.terms())
      if (monomial.size() == 1 && abs(coefficient) == 1 &&
          nest_.symbols[monomial[0]].kind == Symbol::Kind::Counter)
        nest_.loops[id].lower +=
            Affine::variable(monomial[0], coefficient * step->value.constant());
  }

  // floor(DIVIDEND / DIVISOR), if that is affine.
  std::optional<Affine> quotient(const Polynomial &dividend, const Integer &divisor) {
    Polynomial whole;
    Polynomial rest;
    for (const auto &[monomial, coefficient] : dividend.terms())
      if (floor_mod(coefficient, divisor) == 0)
        whole += Polynomial::term(monomial, floor_div(coefficient, divisor));
      else
        rest += Polynomial::term(monomial, coefficient);
    if (nest_.loops_in(rest))
      return std::nullopt;
    whole += rest.is_constant() ? Polynomial(floor_div(rest.constant(), divisor))
                                : Polynomial::variable(nest_.derive(rest, divisor));
    return nest_.linearise(whole);
  }

  // STAY is taken while `room - pace * counter` is nonnegative, or while it is not zero.
  bool find_last_value(LoopId id, edge stay) {
    const std::optional<std::vector<SignTest>> test = conditions_.comparisons(stay);
    if (!test || test->size() != 1)
      return false;
    const Variable counter = nest_.loops[id].counter;
    const bool unequal = test->front().unequal;
    Polynomial value = test->front().form.value;
    if (!value.coefficient(counter).is_constant())
      return false;
    if (unequal && value.coefficient(counter).constant() > 0)
      value = -value;
    const Integer pace = -value.coefficient(counter).constant();
    if (pace <= 0)
      return false;
    const Polynomial room = value.substituted(counter, 0);
    const std::optional<Affine> last = quotient(unequal ? room : room + Polynomial(pace), pace);
    if (!last)
      return false;
    nest_.loops[id].upper = *last;
    forms_.close(id);
    needs_[id] = test->front().form.needs;
    if (unequal)
      exact_[id] = nest_.expand(*last) * Polynomial(pace) - room;
    return true;
  }

  // The bounds are right if the test's forms are exact up to the last iteration, and if that is no
  // earlier than the first, which the body runs whatever the test says.
  bool justify(LoopId id) {
    const Path &entry = region_.paths[region_.loops[id].entry];
    const Where entered = conditions_.where(entry.parent, nest_.loops[id].parent);
    const Polynomial span = nest_.expand(nest_.loops[id].upper - nest_.loops[id].lower);
    return lifted_.assumptions.require(span, entered) &&
           lifted_.assumptions.require(exact_[id], entered) && conditions_.meet(needs_[id], true);
  }

  bool always_passes(const Event &check) {
    const std::optional<std::vector<SignTest>> all = conditions_.comparisons(check.taken);
    if (!all)
      return false;
    const Where here = conditions_.where(check.taken->src);
    return std::all_of(all->begin(), all->end(), [&](const SignTest &comparison) {
      Polynomial value = comparison.form.value;
      if (comparison.unequal)
        value = (approaches_from_below(value, check.loop) ? -value : value) - Polynomial(1);
      return conditions_.meet(comparison.form.needs, true) &&
             lifted_.assumptions.require(value, here);
    });
  }

  // A test for inequality stands for a bound that the counters move towards.
  bool approaches_from_below(const Polynomial &value, LoopId loop) const {
    for (; loop != none; loop = nest_.loops[loop].parent)
      if (value.mentions(nest_.loops[loop].counter))
        return value.coefficient(nest_.loops[loop].counter).terms().rbegin()->second > 0;
    return false;
  }

  Lifted &lifted_;
  const Region &region_;
  Nest &nest_;
  Forms &forms_;
  Conditions &conditions_;
  std::vector<Needs> needs_; // By loop: those of its exit test.
  // By loop: nonnegative if a test for inequality is hit exactly rather than stepped over.
  std::vector<Polynomial> exact_;
};

} // namespace

MaybeRefusal lift_bounds(Lifted &lifted, Forms &forms, Conditions &conditions) {
  return BoundLifter(lifted, forms, conditions).run();
}

} // namespace cleave
