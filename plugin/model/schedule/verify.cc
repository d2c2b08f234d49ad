#include "model/schedule/verify.h"

#include <algorithm>
#include <array>

#include "model/domain.h"
#include "model/schedule/coverage.h"
#include "model/schedule/form.h"
#include "model/schedule/order.h"
#include "model/schedule/pack.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Verdict = std::optional<Violation>;

class Verifier {
public:
  Verifier(const Nest &nest, const Layout &layout, const Storage &storage, SolverLimit &limit)
      : nest_(nest), layout_(layout), storage_(storage), limit_(limit),
        coverage_(nest, layout, limit) {}

  Verdict well_formed() const {
    for (const NodeId id : layout_.nodes())
      if (!is_well_formed(nest_, layout_, id))
        return Violation{Rule::WellFormed};
    return std::nullopt;
  }

  Verdict unimodular() const {
    return each_placement(Rule::Unimodular, [&](StepId id) { return coverage_.is_unimodular(id); });
  }

  // Even a step without an effect must not stray: it may load, or divide.
  Verdict within_domain() const {
    return each_placement(Rule::WithinDomain,
                          [&](StepId id) { return coverage_.stays_in_domain(id); });
  }

  // The rules after this one can then go by the exact rows alone.
  Verdict loose_rows_trim() const {
    return each_placement(Rule::LooseRowsTrim, [&](StepId id) {
      const NodeId block = layout_.block_of(id);
      const Layout::Site &site = layout_.site(block);
      std::vector<Affine> loose = rows_above(nest_, layout_, block).loose;
      DimSet fixed = site.open;
      if (const DimId pinned = pinned_dim(nest_, layout_.step(id)); pinned != none) {
        // Within a second strip it would be no iteration of that one.
        if (layout_.enclosing(Node::Kind::Strip, pinned, block) ==
            layout_.outermost_strip(pinned, block))
          fixed |= only(pinned);
        for (Affine &row : loose)
          row = layout_.step(id).bound(row);
      }
      return !(site.stripped & ~fixed) && coverage_.hold_in(block, loose);
    });
  }

  Verdict each_instance_once() const {
    std::vector<std::vector<StepId>> steps(nest_.statements.size());
    for (const StepId id : layout_.steps())
      steps[layout_.step(id).statement].push_back(id);
    for (const StatementId id : nest_.statement_ids())
      if (nest_.statements[id].has_effect() &&
          !(are_disjoint(steps[id]) && coverage_.cover(steps[id], nest_.statements[id].loop)))
        return Violation{Rule::EachInstanceOnce, id};
    return std::nullopt;
  }

  Verdict inputs_arrive() const {
    for (const StepId user : layout_.steps()) {
      const std::vector<StatementId> inputs = statement(user).inputs();
      for (std::size_t i = 0; i < inputs.size(); i++)
        if (nest_.statements[inputs[i]].kind != Kind::Invariant &&
            !arrives(inputs[i], storage_.input(user, i), user))
          return Violation{Rule::InputsArrive, inputs[i], id_of(user)};
    }
    return std::nullopt;
  }

  Verdict variables_stay() const {
    return each_pair(Rule::VariablesStay, [&](StepId a, StepId b) {
      if (!statement(a).accesses_variable() || !statement(b).accesses_variable())
        return true;
      if (a == b)
        return is_carried_in_place(a);
      const bool same_variable = statement(a).variable == statement(b).variable;
      if (storage_.home(a) == storage_.home(b))
        return same_variable && share_element(a, b);
      return !same_variable || a > b || are_alternatives(a, b) ||
             proved_empty(collisions(nest_, layout_, a, b), limit_);
    });
  }

  Verdict delays_hold() const {
    for (const SlotId id : storage_.slot_ids())
      if (storage_.slots()[id].delays() && !delay_holds(id))
        return Violation{Rule::DelaysHold, id_of(storage_.slots()[id].writer)};
    return std::nullopt;
  }

  Verdict order_kept() const {
    return each_pair(Rule::OrderKept, [&](StepId a, StepId b) {
      return !may_collide(a, b) || are_alternatives(a, b) ||
             keeps_order(nest_, layout_, a, b, collisions(nest_, layout_, a, b), limit_);
    });
  }

private:
  StatementId id_of(StepId step) const { return layout_.step(step).statement; }
  const Statement &statement(StepId step) const { return nest_.statements[id_of(step)]; }
  NodeId scope_of(StepId a, StepId b) const {
    return layout_.common(layout_.block_of(a), layout_.block_of(b));
  }
  bool are_alternatives(StepId a, StepId b) const {
    return layout_.node(scope_of(a, b)).kind == Node::Kind::Choice;
  }

  // Neighbours with one loop and one binding run the same instances, so HOLDS is asked once.
  template <typename Test> Verdict each_placement(Rule rule, Test holds) const {
    StepId last = none;
    for (const StepId id : layout_.steps()) {
      const bool is_repeat = last != none && layout_.block_of(last) == layout_.block_of(id) &&
                             statement(last).loop == statement(id).loop &&
                             layout_.step(last).binding == layout_.step(id).binding;
      if (!is_repeat && !holds(id))
        return Violation{rule, id_of(id)};
      last = id;
    }
    return std::nullopt;
  }

  template <typename Test> Verdict each_pair(Rule rule, Test holds) const {
    std::vector<StepId> accesses;
    for (const StepId id : layout_.steps())
      if (statement(id).accesses_memory() || statement(id).accesses_variable())
        accesses.push_back(id);
    for (const StepId a : accesses)
      for (const StepId b : accesses)
        if (!holds(a, b))
          return Violation{rule, id_of(a), id_of(b)};
    return std::nullopt;
  }

  bool are_disjoint(const std::vector<StepId> &steps) const {
    for (std::size_t i = 0; i < steps.size(); i++)
      for (std::size_t j = 0; j < i; j++)
        if (!coverage_.are_disjoint(steps[i], steps[j]))
          return false;
    return true;
  }

  // Whether SLOT has an element for each iteration of LOOP and the loops around it that one run of
  // SCOPE can reach, as STEP binds them.
  bool tells_apart(const Slot &slot, StepId step, LoopId loop, NodeId scope) const {
    const Layout::Site &site = layout_.site(scope);
    DimSet indexed = 0;
    for (const NodeId axis : slot.axes) {
      if (layout_.node(axis).kind != Node::Kind::Strip || !layout_.contains(axis, scope))
        return false;
      indexed |= only(layout_.node(axis).dim);
    }
    // A register has a copy for each copy of a group, but a buffer has only its axes.
    const DimSet fixed = slot.in_memory() ? site.open & ~site.jammed : site.open;
    return slot.dims == dims_behind(nest_, layout_.step(step), loop) &&
           !(slot.dims & ~(indexed | fixed));
  }

  bool arrives(StatementId input, const Storage::Link &link, StepId user) const {
    const StepId producer = link.producer;
    const LoopId loop = nest_.statements[input].loop;
    if (producer >= user || id_of(producer) != input || are_alternatives(producer, user))
      return false;
    // It is the instance of the user's own iteration, or a pinned one, which has the same value.
    const bool is_pinned = pinned_dim(nest_, layout_.step(producer)) != none;
    if ((nest_.chain_set(loop) & ~nest_.chain_set(statement(user).loop)) ||
        !bind_alike(nest_, is_pinned ? Step{input, {}} : layout_.step(producer), layout_.step(user),
                    loop))
      return false;
    const NodeId from = layout_.block_of(producer);
    const NodeId to = layout_.block_of(user);
    if (from == to)
      return link.slot == none;
    return link.slot != none && has_run(from, to) && holds_value(link.slot, producer, user);
  }

  // Whether block FROM runs for each point of its dimensions at which block TO does.
  bool has_run(NodeId from, NodeId to) const {
    for (NodeId at = from; !layout_.contains(at, to); at = layout_.site(at).parent)
      if (layout_.node(at).kind == Node::Kind::Choice)
        return false;
    return coverage_.hold_in(to, rows_above(nest_, layout_, from, to).exact);
  }

  bool holds_value(SlotId id, StepId producer, StepId user) const {
    const Slot &slot = storage_.slots()[id];
    const NodeId scope = scope_of(producer, user);
    const bool dominates = layout_.site(layout_.block_of(producer)).parent == scope;
    return slot.writer == producer && !slot.delays() &&
           (dominates || slot.is_assigned || slot.in_memory()) &&
           tells_apart(slot, producer, statement(producer).loop, scope);
  }

  // Lanes run side by side, so they cannot hand one variable on to each other.
  bool is_carried_in_place(StepId step) const {
    const Slot &slot = storage_.slots()[storage_.variable(step)];
    for (const NodeId id : layout_.path(layout_.block_of(step)))
      if (const Node &node = layout_.node(id);
          node.grouping.mode == Grouping::Mode::Lanes && !(slot.dims & only(node.dim)))
        return false;
    return slot.is_assigned;
  }

  // A and B have one slot. They must pick the same element of it in the same run of the variable's
  // loop, and no other run may get at that element between them.
  bool share_element(StepId a, StepId b) const {
    const LoopId around = nest_.loops[statement(a).carrier].parent;
    return bind_alike(nest_, layout_.step(a), layout_.step(b), around) &&
           tells_apart(storage_.slots()[storage_.home(a)], a, around, scope_of(a, b));
  }

  // Whether STEP runs once for each iteration of a strip of STRIP, in rising order of its carrier.
  bool spans_strip(StepId step, NodeId strip) const {
    const NodeId loop = layout_.site(layout_.block_of(step)).parent;
    const Node &node = layout_.node(loop);
    const Affine counter =
        layout_.step(step).bound(Affine::variable(nest_.loops[statement(step).carrier].counter));
    return layout_.site(loop).parent == strip && node.kind == Node::Kind::For &&
           node.dim == layout_.node(strip).dim && node.rows == layout_.node(strip).rows &&
           rows_above(nest_, layout_, loop, strip).loose.empty() &&
           counter.coefficient(variable_of(nest_, node.dim)) == 1;
  }

  bool delay_holds(SlotId id) const {
    const Slot &slot = storage_.slots()[id];
    const NodeId strip = slot.axes[0];
    StepId update = none;
    for (const StepId step : layout_.steps()) {
      // The home is stale while the strip runs, and the buffer at any other time.
      const bool is_inside =
          layout_.contains(strip, layout_.block_of(step)) && storage_.home(step) == slot.home;
      if (is_inside != (storage_.variable(step) == id))
        return false;
      if (!is_inside)
        continue;
      if (statement(step).kind != (update == none ? Kind::Update : Kind::Read) ||
          !spans_strip(step, strip))
        return false;
      if (update == none)
        update = step;
      else if (scope_of(update, step) != strip ||
               layout_.step(update).binding != layout_.step(step).binding)
        return false;
    }
    return true;
  }

  bool may_collide(StepId a, StepId b) const {
    if (!statement(a).accesses_variable())
      return nest_.may_conflict(id_of(a), id_of(b));
    // A buffer that delays has an element for each value, so there only the flow matters, which
    // DelaysHold has shown.
    const SlotId slot = storage_.variable(a);
    const bool both_delayed = slot == storage_.variable(b) && storage_.slots()[slot].delays();
    return storage_.home(a) == storage_.home(b) && !both_delayed &&
           (statement(a).writes() || statement(b).writes());
  }

  const Nest &nest_;
  const Layout &layout_;
  const Storage &storage_;
  SolverLimit &limit_;
  Coverage coverage_;
};

} // namespace

const char *rule_name(Rule rule) {
  static constexpr std::array names{"well formed",     "unimodular",         "within domain",
                                    "loose rows trim", "each instance once", "inputs arrive",
                                    "variables stay",  "delays hold",        "order kept"};
  return names[static_cast<unsigned>(rule)];
}

Verdict verify(const Nest &nest, const Layout &layout, const Storage &storage, SolverLimit &limit) {
  const Verifier verifier(nest, layout, storage, limit);
  for (const auto rule :
       {&Verifier::well_formed, &Verifier::unimodular, &Verifier::within_domain,
        &Verifier::loose_rows_trim, &Verifier::each_instance_once, &Verifier::inputs_arrive,
        &Verifier::variables_stay, &Verifier::delays_hold, &Verifier::order_kept})
    if (Verdict violation = (verifier.*rule)())
      return violation;
  return std::nullopt;
}

} // namespace cleave
