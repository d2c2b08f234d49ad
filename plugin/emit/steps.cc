#include "emit/steps.h"

#include "emit/scalar_copy.h"
#include "model/schedule/gate.h"

namespace cleave {

using Kind = Statement::Kind;

bool Steps::is_predicated(StepId step) const {
  const StatementId predicate = emitter_.statement(step).predicate;
  return predicate != none && !known_true_.count(predicate);
}

Value Steps::input(StepId step, std::size_t index) {
  const Storage::Link &link = emitter_.storage.input(step, index);
  if (link.slot != none) {
    // Once read, it is as good as made here.
    const auto [at, is_new] = values_.try_emplace({link.producer, position_.lane_copy()});
    if (is_new)
      at->second = slots_.read(link.slot);
    return at->second;
  }
  if (link.producer != none)
    return demand(link.producer);
  const Statement &invariant = emitter_.nest.statements[emitter_.statement(step).inputs()[index]];
  const Source &source = emitter_.lifted.sources[invariant.source];
  return Value::uniform(
      emitter_.lifted.types[invariant.type],
      emitter_.inputs.at_entry(source.starts ? gimple_phi_result(source.starts) : source.value));
}

// The scalar that is STEP's predicate in all lanes and copies; null if there is no one such.
tree Steps::shared_predicate(StepId step, bool in_all_groups) {
  std::set<tree> seen;
  const auto look = [&] {
    position_.for_each_copy(true, [&] {
      const Value it = predicate(step);
      seen.insert(it.is_uniform() ? it.trees[0] : NULL_TREE);
    });
  };
  if (in_all_groups)
    position_.for_each_copy(false, [&] {
      values_.clear();
      look();
    });
  else
    look();
  return seen.size() == 1 ? *seen.begin() : NULL_TREE;
}

Value Steps::demand(StepId step) {
  const std::pair key{step, position_.lane_copy()};
  if (const auto found = values_.find(key); found != values_.end())
    return found->second;
  Value made = guarded(step);
  return values_[key] = std::move(made);
}

void Steps::demand_in_all_copies(StepId step) {
  if (emitter_.statement(step).accesses_memory() && emitter_.statement(step).writes())
    finish_conflicting_loads(step);
  position_.for_each_copy(true, [&] { demand(step); });
}

void Steps::finish_conflicting_loads(StepId store) {
  const Layout &layout = emitter_.layout;
  for (StepId id = layout.site(layout.block_of(store)).first_step; id < store; ++id) {
    const StatementId load = layout.step(id).statement;
    if (emitter_.statement(id).kind == Kind::Load &&
        (emitter_.nest.may_conflict(load, layout.step(store).statement) ||
         emitter_.nest.may_conflict(layout.step(store).statement, load)))
      demand_in_all_copies(id);
  }
}

// Hands the value of STEP to the other blocks that use it.
void Steps::publish(StepId step) {
  for (const SlotId slot : emitter_.storage.slot_ids())
    if (emitter_.storage.slots()[slot].writer == step && emitter_.storage.variable(step) != slot &&
        emitter_.statement(step).kind != Kind::Init)
      position_.for_each_copy(true, [&] { slots_.write(slot, demand(step)); });
}

void Steps::emit_block(NodeId block) {
  block_count_++;
  const StepId end = emitter_.layout.site(block).end_step;
  position_.for_each_copy(false, [&] {
    values_.clear();
    for (StepId id = emitter_.layout.site(block).first_step; id < end;) {
      const Statement &it = emitter_.statement(id);
      if (tree condition = is_predicated(id) ? shared_predicate(id, false) : NULL_TREE) {
        id = emit_run(id, end, condition);
        continue;
      }
      if (it.has_effect() || it.accesses_variable())
        demand_in_all_copies(id);
      publish(id++);
    }
  });
  accesses_.end_block();
  slots_.flush();
}

// Generates the steps from FIRST on that share its predicate, under one test of CONDITION. Returns
// the first that does not.
StepId Steps::emit_run(StepId first, StepId end, tree condition) {
  const StatementId predicate = emitter_.statement(first).predicate;
  StepId last = first;
  while (last < end && emitter_.statement(last).predicate == predicate)
    ++last;
  const IdRange<StepId> run(first, last);
  // All that it needs from before it must be there whichever way the test goes.
  for (StepId id = emitter_.layout.site(emitter_.layout.block_of(first)).first_step; id < first;
       ++id)
    if (emitter_.statement(id).kind == Kind::Load &&
        std::any_of(run.begin(), run.end(),
                    [&](StepId it) { return emitter_.statement(it).writes(); }))
      demand_in_all_copies(id);
  for (const StepId id : run)
    for (std::size_t i = 0; i < emitter_.statement(id).operands.size(); i++)
      if (const StepId producer = emitter_.storage.input(id, i).producer;
          producer == none || producer < first)
        position_.for_each_copy(true, [&] { input(id, i); });
  accesses_.flush();

  std::vector<Value *> results;
  const std::vector<Value> joined =
      emitter_.values.only_if(condition, emitter_.statement(first).work.frequency, [&] {
        const auto known = known_true_.insert(predicate);
        std::vector<Value> made;
        for (const StepId id : run) {
          demand_in_all_copies(id);
          position_.for_each_copy(true, [&] {
            made.push_back(*results.emplace_back(&values_.at({id, position_.lane_copy()})));
          });
        }
        known_true_.erase(known);
        return made;
      });
  for (std::size_t i = 0; i < results.size(); i++)
    *results[i] = joined[i];
  for (const StepId id : run)
    publish(id);
  return last;
}

// STEP for the current copy, under its predicate.
Value Steps::guarded(StepId step) {
  std::vector<Value> operands;
  for (std::size_t i = 0; i < emitter_.statement(step).operands.size(); i++)
    operands.push_back(input(step, i));
  if (!is_predicated(step))
    return emit(step, operands, nullptr);
  const Value mask = predicate(step);
  accesses_.flush();
  if (!mask.is_uniform())
    return emit(step, operands, &mask);
  return emitter_.values.only_if(mask.trees[0], emitter_.statement(step).work.frequency,
                                 [&] { return std::vector{emit(step, operands, nullptr)}; })[0];
}

Value Steps::emit(StepId step, const std::vector<Value> &operands, const Value *mask) {
  const Statement &it = emitter_.statement(step);
  if (it.source != none && emitter_.source_of(step).location != UNKNOWN_LOCATION)
    emitter_.builder.begin_line(emitter_.source_of(step).location);
  switch (it.kind) {
  case Kind::Index:
    return emit_index(step);
  case Kind::Compute:
    if (mask)
      return emit_compute(step, operands, mask);
    return computed_.get(
        {emitter_.layout.step(step).statement, trees_of(operands), {position_.lanes()}},
        [&] { return emit_compute(step, operands, nullptr); });
  case Kind::Load:
    return accesses_.load(step, operands, mask);
  case Kind::Store:
    accesses_.store(step, operands, mask);
    break;
  case Kind::Call:
    return emit_call(step, operands, mask);
  case Kind::Init:
  case Kind::Update:
    slots_.write(emitter_.storage.variable(step),
                 operands.empty() ? Value::uniform(emitter_.type_of(step),
                                                   build_zero_cst(emitter_.type_of(step)))
                                  : operands[0]);
    break;
  case Kind::Read:
  case Kind::Final:
    return slots_.read(emitter_.storage.variable(step));
  case Kind::Output:
    outputs_[emitter_.source_of(step).value] = operands[0].trees[0];
    break;
  case Kind::Invariant:
    gcc_unreachable();
  }
  return {};
}

Value Steps::emit_index(StepId step) {
  Builder &builder = emitter_.builder;
  tree type = emitter_.type_of(step);
  tree base = emitter_.source_of(step).value;
  tree wrapping = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), 1);
  const Polynomial form = emitter_.layout.step(step).bound(emitter_.statement(step).index);
  const Polynomial first = position_.in_this_copy(form);
  const Polynomial stride = position_.lane_step(form);
  const auto scalar = [&](unsigned lane) {
    const Polynomial value = first + stride * Polynomial(lane);
    return base ? builder.copy(type, builder.convert(type, position_.address(base, value)))
                : builder.convert(type, position_.evaluate(value, wrapping));
  };
  std::vector<unsigned> copies = position_.copy_key(emitter_.nest.loops_in(form));
  copies.push_back(block_count_);
  return computed_.get({emitter_.layout.step(step).statement, {}, copies}, [&] {
    if (stride == Polynomial())
      return Value::uniform(type, scalar(0));
    if (!base && !emitter_.nest.loops_in(stride))
      if (const std::optional<Value> series = emitter_.operations.series(
              type, position_.evaluate(first, wrapping),
              position_.ahead([&] { return position_.evaluate(stride, wrapping); })))
        return *series;
    return emitter_.values.by_lane(type, scalar);
  });
}

Value Steps::emit_compute(StepId step, const std::vector<Value> &operands, const Value *mask) {
  tree type = emitter_.type_of(step);
  if (!mask && are_uniform(operands)) {
    const std::vector<tree> scalars = trees_of(operands);
    const auto make = [&] { return scalar_copy(emitter_, step, scalars); };
    const bool is_invariant = position_.is_unconditional() &&
                              std::all_of(scalars.begin(), scalars.end(),
                                          [&](tree it) { return position_.is_invariant(it); });
    return Value::uniform(type, is_invariant ? position_.ahead(make) : make());
  }
  if (const std::optional<Value> whole =
          emitter_.operations.compute(emitter_.source_of(step), type, operands, mask))
    return *whole;
  return lane_by_lane(emitter_, step, operands, mask,
                      [&](const std::vector<tree> &scalars, unsigned) {
                        return scalar_copy(emitter_, step, scalars);
                      });
}

// A call that only some lanes make is seldom made at all, so one test comes ahead of theirs.
Value Steps::emit_call(StepId step, const std::vector<Value> &operands, const Value *mask) {
  accesses_.end_block();
  const LaneCode call = [&](const std::vector<tree> &scalars, unsigned) {
    return scalar_copy(emitter_, step, scalars);
  };
  if (!mask && are_uniform(operands)) {
    tree result = call(trees_of(operands), 0);
    return result ? Value::uniform(emitter_.type_of(step), result) : Value{};
  }
  if (!mask)
    return lane_by_lane(emitter_, step, operands, nullptr, call);
  return emitter_.values.only_if(
      emitter_.values.any(*mask), emitter_.statement(step).work.frequency,
      [&] { return std::vector{lane_by_lane(emitter_, step, operands, mask, call)}; })[0];
}

void Steps::under_gate(NodeId loop, const Builder::Code &body) {
  const StepId gated = gated_step(emitter_.nest, emitter_.layout, emitter_.storage, loop);
  const StatementId gate = gated == none ? none : emitter_.statement(gated).predicate;
  if (gate == none || known_true_.count(gate))
    return body();
  tree condition = shared_predicate(gated, true);
  slots_.flush();
  if (!condition)
    return body();
  constexpr double likely = 0.8;
  emitter_.values.only_if(condition, likely, [&] {
    const auto known = known_true_.insert(gate);
    body();
    known_true_.erase(known);
    return std::vector<Value>{};
  });
}

} // namespace cleave
