#include "emit/accesses.h"

#include "analysis/lift/alias.h"
#include "emit/scalar_copy.h"
#include "gcc/lanes.h"
#include "model/schedule/turning.h"

namespace cleave {

Polynomial Accesses::offset_of(StepId step) const {
  return emitter_.layout.step(step).bound(emitter_.statement(step).access.offset);
}

// ---- What is remembered.

Accesses::Entry Accesses::entry_for(StepId id, const std::vector<Value> &address) const {
  const Step &step = emitter_.layout.step(id);
  const Polynomial offset = offset_of(id);
  Turn turn{step.statement, position_.in_this_copy(offset, true), {}};
  for (const Affine &subscript : emitter_.statement(id).access.subscripts)
    turn.subscripts.push_back(position_.in_this_copy(step.bound(subscript), true));
  return {std::move(turn),
          {position_.in_this_copy(offset), position_.sliding_copies(offset), trees_of(address)},
          emitter_.builder.scope()};
}

bool Accesses::is_same_array(const Turn &a, const Turn &b) const {
  const Statement &first = emitter_.nest.statements[a.statement];
  const Statement &second = emitter_.nest.statements[b.statement];
  return first.access.affine()
             ? first.access.object == second.access.object && first.type == second.type
             : a.statement == b.statement;
}

// Whether one of A and B is a store that may touch the other's bytes, other than copy for copy.
bool Accesses::interfere(const Turn &a, const Turn &b) const {
  const Nest &nest = emitter_.nest;
  if (!nest.may_conflict(a.statement, b.statement) && !nest.may_conflict(b.statement, a.statement))
    return false;
  const Access &first = nest.statements[a.statement].access;
  const Access &second = nest.statements[b.statement].access;
  if (!first.affine() || first.object != second.object)
    return true;
  if (is_same_array(a, b) && a.offset == b.offset)
    return false;
  DimSet in_lanes = 0;
  for (const Position::Group &group : position_.groups())
    in_lanes |= group.in_lanes ? only(group.dim) : 0;
  for (std::size_t i = 0; i < a.subscripts.size() && a.subscripts.size() == b.subscripts.size();
       i++) {
    const Polynomial gap = a.subscripts[i] - b.subscripts[i];
    const Integer reach =
        i + 1 < a.subscripts.size() ? Integer(1) : std::max(first.extent, second.extent);
    if (gap.is_constant() && abs(gap.constant()) >= reach &&
        !(nest.loops_in(a.subscripts[i]) & in_lanes))
      return false;
  }
  return true;
}

void Accesses::flush(Entry &entry) {
  for (const Write &write : std::exchange(entry.waiting, {}))
    emitter_.builder.append(gimple_build_assign(write.reference, unshare_expr(write.value)));
}

void Accesses::flush() {
  for (Entry &entry : entries_)
    flush(entry);
}

void Accesses::end_block() {
  flush();
  entries_.clear();
}

// ---- References.

tree Accesses::reference(StepId step, tree type, const Polynomial &offset) {
  tree original = reference_of(emitter_.source_of(step).stmt);
  tree address =
      position_.address(emitter_.lifted.objects[emitter_.statement(step).access.object], offset);
  tree made = build2(MEM_REF, type, address, build_int_cst(reference_alias_ptr_type(original), 0));
  if (tree base = get_base_address(original);
      TREE_CODE(base) == MEM_REF && MR_DEPENDENCE_CLIQUE(base) == 1) {
    MR_DEPENDENCE_CLIQUE(made) = 1;
    MR_DEPENDENCE_BASE(made) = MR_DEPENDENCE_BASE(base);
  }
  return made;
}

tree Accesses::scalar_reference(StepId step, unsigned lane) {
  tree original = reference_of(emitter_.source_of(step).stmt);
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(original));
  if (get_object_alignment(original) < TYPE_ALIGN(type))
    type = build_aligned_type(type, get_object_alignment(original));
  const Polynomial offset = offset_of(step);
  return reference(step, type,
                   position_.in_this_copy(offset) + position_.lane_step(offset) * Polynomial(lane));
}

std::optional<Contiguous> Accesses::contiguous(StepId step) {
  const Access &access = emitter_.statement(step).access;
  const Polynomial stride = position_.lane_step(offset_of(step));
  if (!access.affine() || !stride.is_constant() || abs(stride.constant()) != access.size ||
      !lane_vector(emitter_.type_of(step)))
    return std::nullopt;
  return Contiguous{emitter_.type_of(step), access.alignment * BITS_PER_UNIT, stride.constant() < 0,
                    [this, step](tree type, long bytes) {
                      return reference(step, type,
                                       position_.in_this_copy(offset_of(step)) + Polynomial(bytes));
                    }};
}

// ---- Loads.

Value Accesses::read(StepId step, const std::vector<Value> &address, const Value *mask) {
  tree type = emitter_.type_of(step);
  if (const std::optional<Contiguous> place = contiguous(step)) {
    if (!mask)
      return emitter_.vector_memory.load(*place);
    if (emitter_.vector_memory.can_mask(*place, true))
      return emitter_.vector_memory.masked_load(*place, *mask);
  }
  const LaneCode load = [&](const std::vector<tree> &operands, unsigned lane) {
    return emitter_.statement(step).access.affine()
               ? emitter_.builder.copy(type, scalar_reference(step, lane))
               : scalar_copy(emitter_, step, operands);
  };
  if (!mask && are_uniform(address) && position_.lane_step(offset_of(step)) == Polynomial())
    return Value::uniform(type, load(trees_of(address), 0));
  return lane_by_lane(emitter_, step, address, mask, load);
}

// If the lanes of the load STEP are across rows along which the next unrolled copies read, loads
// the values of all those copies, beginning with FIRST, and remembers them.
bool Accesses::turn_block(StepId step, const Entry &first) {
  const Statement &it = emitter_.statement(step);
  const Polynomial offset = offset_of(step);
  const Polynomial across = position_.lane_step(offset);
  if (!may_turn(emitter_.nest, emitter_.layout, step, position_.lanes(), lane_bytes()) ||
      across == Polynomial() || contiguous(step) || !lane_vector(emitter_.type_of(step)) ||
      emitter_.values.is_interleaved(emitter_.type_of(step)))
    return false;
  const unsigned side = turned_side(it.access);
  const std::vector<Position::Group> &groups = position_.groups();
  if (std::none_of(groups.begin(), groups.end(), [&](const Position::Group &group) {
        return !group.in_lanes && group.copy % side == 0 && group.copy + side <= group.end_copy &&
               offset.coefficient(variable_of(emitter_.nest, group.dim)) ==
                   Polynomial(it.access.size);
      }))
    return false;

  const std::vector<Value> columns = emitter_.vector_memory.turned(
      emitter_.type_of(step), it.access.alignment * BITS_PER_UNIT, [&](tree type, long lane) {
        return reference(step, type, position_.in_this_copy(offset) + across * Polynomial(lane));
      });
  Entry entry = first;
  for (const Value &column : columns) {
    entry.value = column;
    entries_.push_back(entry);
    std::get<Polynomial>(entry.place) += Polynomial(it.access.size);
  }
  return true;
}

// Also tells whether it is new.
std::pair<const Cell &, bool> Accesses::cell_of(StepId store) {
  const auto [at, is_new] =
      cells_.try_emplace({store, position_.copy_key(~DimSet{0})}, emitter_.type_of(store),
                         position_.lanes() > 1, position_, emitter_.values);
  return {at->second, is_new};
}

Value Accesses::load(StepId step, const std::vector<Value> &operands, const Value *mask) {
  if (const auto store = emitter_.facts.forwarded.find(step);
      store != emitter_.facts.forwarded.end()) {
    const auto [cell, is_new] = cell_of(store->second);
    if (is_new)
      position_.ahead([&, &cell = cell] {
        cell.write(read(step, {}, nullptr), emitter_.builder, emitter_.values);
        return true;
      });
    return cell.read(emitter_.builder);
  }

  Entry wanted = entry_for(step, operands);
  for (const Entry &entry : entries_)
    if (entry.value.type && entry.place == wanted.place && is_same_array(entry.turn, wanted.turn) &&
        emitter_.builder.is_open(entry.scope))
      return entry.value;
  for (Entry &entry : entries_)
    if (mask || (!entry.waiting.empty() && interfere(entry.turn, wanted.turn)))
      flush(entry);
  if (!mask && turn_block(step, wanted))
    return load(step, operands, mask);
  const auto make = [&] { return read(step, operands, mask); };
  wanted.value = emitter_.facts.hoisted.count(step) ? position_.ahead(make) : make();
  if (!mask)
    entries_.push_back(wanted);
  return wanted.value;
}

// ---- Stores.

std::vector<Write> Accesses::writes_for(StepId step, const Value &value) {
  if (const std::optional<Contiguous> place = contiguous(step))
    return emitter_.vector_memory.store(*place, value);
  if (position_.lanes() > 1)
    emitter_.values.note("vector-lane-by-lane");
  std::vector<Write> writes;
  for (unsigned lane = 0; lane < position_.lanes(); lane++)
    writes.push_back({scalar_reference(step, lane), emitter_.values.lane(value, lane)});
  return writes;
}

// For a store that is opaque or has a mask.
void Accesses::write_now(StepId step, const std::vector<Value> &operands, const Value *mask) {
  if (const std::optional<Contiguous> place = contiguous(step);
      place && emitter_.vector_memory.can_mask(*place, false))
    return emitter_.vector_memory.masked_store(*place, operands[0], *mask);
  const LaneCode store = [&](const std::vector<tree> &scalars, unsigned lane) {
    if (emitter_.statement(step).access.affine())
      emitter_.builder.append(
          gimple_build_assign(scalar_reference(step, lane), unshare_expr(scalars[0])));
    else
      scalar_copy(emitter_, step, {scalars.begin() + 1, scalars.end()});
    return NULL_TREE;
  };
  if (position_.lanes() == 1)
    store(trees_of(operands), 0);
  else
    lane_by_lane(emitter_, step, operands, mask, store);
}

// Stores what CELL holds once the loop has ended.
void Accesses::sink(StepId step, const Cell &cell) {
  Builder &builder = emitter_.builder;
  builder.within(position_.exit(), [&] {
    for (const Write &write : writes_for(step, cell.read(builder)))
      builder.append(gimple_build_assign(write.reference, write.value));
    return true;
  });
}

// Whether some store of the next unrolled copy is to the same place.
bool Accesses::will_be_overwritten(StepId step) const {
  const Layout &layout = emitter_.layout;
  if (emitter_.statement(step).predicate != none)
    return false;
  for (const Position::Group &group : position_.groups()) {
    if (group.in_lanes || group.copy + 1 == group.end_copy)
      continue;
    for (const StepId other : layout.steps(layout.block_of(step))) {
      const Statement &it = emitter_.statement(other);
      if (it.kind != Statement::Kind::Store ||
          it.access.object != emitter_.statement(step).access.object)
        continue;
      const Polynomial offset = offset_of(other);
      if (offset + offset.coefficient(variable_of(emitter_.nest, group.dim)) == offset_of(step))
        return true;
    }
  }
  return false;
}

void Accesses::store(StepId step, const std::vector<Value> &operands, const Value *mask) {
  const LoopFacts &facts = emitter_.facts;
  const bool is_sunk = facts.sunk.count(step);
  if (is_sunk || std::any_of(facts.forwarded.begin(), facts.forwarded.end(),
                             [&](const auto &it) { return it.second == step; })) {
    const Cell &cell = cell_of(step).first;
    cell.write(operands[0], emitter_.builder, emitter_.values);
    if (is_sunk)
      return sink(step, cell);
  }

  Entry made = entry_for(step, {});
  const bool is_plain = !mask && emitter_.statement(step).access.affine();
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_replaced = entry->place == made.place && is_same_array(entry->turn, made.turn);
    const bool is_stale = interfere(entry->turn, made.turn);
    if (is_stale || !is_plain)
      flush(*entry);
    entry = is_replaced || is_stale ? entries_.erase(entry) : entry + 1;
  }
  if (!is_plain)
    return write_now(step, operands, mask);
  made.value = operands[0];
  made.waiting = writes_for(step, operands[0]);
  if (!will_be_overwritten(step))
    flush(made);
  entries_.push_back(std::move(made));
}

} // namespace cleave
