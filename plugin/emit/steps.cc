#include "emit/steps.h"

#include "analysis/lift/alias.h"

namespace cleave {

using Kind = Statement::Kind;

Steps::Steps(const Lifted &lifted, const Storage &storage, const Liberties &liberties,
             Builder &builder, Inputs &inputs, Position &position, Slots &slots)
    : lifted_(lifted), storage_(storage), liberties_(liberties), builder_(builder), inputs_(inputs),
      position_(position), slots_(slots) {
  for (unsigned leaf = 0; leaf < storage.leaves.size(); leaf++)
    leaf_of_[storage.leaves[leaf].step] = leaf;
}

StatementId Steps::predicate_of(const Node &step) const {
  const StatementId predicate = statement(step).predicate;
  return known_true_.count(predicate) ? none : predicate;
}

tree Steps::input(unsigned leaf, unsigned index) {
  if (const unsigned slot = storage_.wiring[leaf].inputs[index]; slot != none)
    return slots_.read(slot);
  const Nest &nest = lifted_.nest;
  const StatementId id = statement(*storage_.leaves[leaf].step).inputs()[index];
  const Source &source = lifted_.sources[nest.statements[id].source];
  return inputs_.at_entry(source.starts ? gimple_phi_result(source.starts) : source.value);
}

void Steps::publish(unsigned leaf, tree value) {
  for (const unsigned slot : storage_.wiring[leaf].outputs)
    slots_.write(slot, value);
}

const Node *Steps::emit_run(const Node *first, const Node *end) {
  const StatementId predicate = predicate_of(*first);
  if (predicate != none) {
    end = std::find_if(first, end, [&](const Node &node) {
      return node.kind != Node::Kind::Step || predicate_of(node) != predicate;
    });
    emit_predicated(first, end);
    return end;
  }
  const unsigned leaf = leaf_of_.at(first);
  Values operands;
  for (unsigned i = 0; i < statement(*first).operands.size(); i++)
    operands.push_back(input(leaf, i));
  publish(leaf, emit(*first, operands, true));
  return first + 1;
}

// Buffers are read before the test and written after it, so every element read has been written.
void Steps::emit_predicated(const Node *first, const Node *end) {
  const unsigned base = leaf_of_.at(first);
  const auto from_run = [&](unsigned leaf, unsigned i) {
    const unsigned producer = storage_.wiring[leaf].producers[i];
    return producer != none && producer >= base;
  };
  std::vector<Values> operands(end - first);
  for (unsigned step = 0; step < operands.size(); step++)
    for (unsigned i = 0; i < statement(first[step]).operands.size(); i++)
      operands[step].push_back(from_run(base + step, i) ? NULL_TREE : input(base + step, i));
  tree predicate = input(base, statement(*first).operands.size());

  constexpr int percent = 100;
  const long share =
      std::lround(std::clamp(statement(*first).work.frequency, 0.05, 0.95) * percent);
  basic_block after = builder_.new_block();
  edge skipped =
      builder_.proceed_if(NE_EXPR, predicate, build_zero_cst(TREE_TYPE(predicate)),
                          profile_probability::guessed_always().apply_scale(share, percent), after);
  Values results;
  for (unsigned step = 0; step < operands.size(); step++) {
    for (unsigned i = 0; i < operands[step].size(); i++)
      if (from_run(base + step, i))
        operands[step][i] = results[storage_.wiring[base + step].producers[i] - base];
    results.push_back(emit(first[step], operands[step], false));
  }
  edge done = builder_.join(after);
  loads_.clear();

  for (unsigned step = 0; step < results.size(); step++) {
    if (!results[step])
      continue;
    tree type = lifted_.types[statement(first[step]).type];
    gphi *phi = create_phi_node(make_ssa_name(type), after);
    add_phi_arg(phi, results[step], done, UNKNOWN_LOCATION);
    add_phi_arg(phi, build_zero_cst(type), skipped, UNKNOWN_LOCATION);
    publish(base + step, gimple_phi_result(phi));
  }
}

void Steps::under_gate(const Node &node, StatementId gate, const std::function<void()> &body) {
  const std::vector<Leaf> below = leaves_of(node);
  const auto gated = std::find_if(below.begin(), below.end(), [&](const Leaf &leaf) {
    return gate != none && predicate_of(*leaf.step) == gate;
  });
  if (gated == below.end())
    return body();
  const unsigned leaf = leaf_of_.at(gated->step);
  const Storage::Wiring &wiring = storage_.wiring[leaf];
  if (const unsigned slot = wiring.inputs.back(); slot != none)
    for (const Node *tile : storage_.slots[slot].tiles)
      if (!(position_.open_loops() & only(tile->loop)))
        return body();

  tree predicate = input(leaf, wiring.inputs.size() - 1);
  slots_.flush();
  basic_block after = builder_.new_block();
  builder_.proceed_if(NE_EXPR, predicate, build_zero_cst(TREE_TYPE(predicate)),
                      profile_probability::likely(), after);
  known_true_.insert(gate);
  body();
  known_true_.erase(gate);
  builder_.join(after);
}

void Steps::forget_loads() {
  loads_.clear();
  hoisted_loads_.clear();
}

tree Steps::emit(const Node &step, const Values &operands, bool may_hoist) {
  const Statement &it = statement(step);
  const unsigned variable = storage_.wiring[leaf_of_.at(&step)].variable;
  if (it.source != none && lifted_.sources[it.source].location != UNKNOWN_LOCATION)
    builder_.begin_line(lifted_.sources[it.source].location);
  switch (it.kind) {
  case Kind::Index:
    return emit_index(it);
  case Kind::Compute:
    if (may_hoist && position_.preheader() &&
        std::all_of(operands.begin(), operands.end(),
                    [&](tree x) { return position_.invariant(x); }))
      return builder_.within(position_.preheader(), [&] { return emit_compute(it, operands); });
    return emit_compute(it, operands);
  case Kind::Load:
    return emit_load(step, operands);
  case Kind::Store:
    // GCC may turn the loop into memset or memcpy, and drop the marks that are in it.
    if (may_hoist && it.access.affine() && position_.preheader() &&
        (position_.invariant(operands[0]) || gimple_assign_load_p(SSA_NAME_DEF_STMT(operands[0]))))
      builder_.mark_line_in(position_.preheader());
    emit_store(step, operands);
    break;
  case Kind::Init:
  case Kind::Update:
    slots_.write(variable, operands.empty() ? build_zero_cst(lifted_.types[it.type]) : operands[0]);
    break;
  case Kind::Read:
  case Kind::Final:
    return slots_.read(variable);
  case Kind::Output:
    outputs_[lifted_.sources[it.source].value] = operands[0];
    break;
  case Kind::Invariant:
    gcc_unreachable();
  }
  return NULL_TREE;
}

tree Steps::emit_index(const Statement &it) {
  tree type = lifted_.types[it.type];
  const Polynomial value = position_.in_this_copy(it.index);
  if (tree base = lifted_.sources[it.source].value)
    return builder_.copy(type, builder_.convert(type, position_.address(base, value)));
  tree wrapping = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), 1);
  return builder_.convert(type, position_.evaluate(value, wrapping));
}

// A constant may not stand wherever a name does, so each operand gets a name.
tree Steps::copy_of(const Statement &it, Values operands) {
  const Source &source = lifted_.sources[it.source];
  for (std::size_t i = 0; i < operands.size(); i++)
    if (TREE_CODE(operands[i]) != SSA_NAME)
      operands[i] = builder_.copy(TREE_TYPE(source.names[i]), unshare_expr(operands[i]));
  gimple *copy = copy_with(source.stmt, source.names, operands);
  if (source.speculative)
    return append_speculatively(builder_, copy);
  builder_.append(copy);
  return gimple_get_lhs(copy);
}

tree Steps::emit_compute(const Statement &it, Values operands) {
  const Source &source = lifted_.sources[it.source];
  if (source.stmt)
    return copy_of(it, operands);
  tree result = make_ssa_name(lifted_.types[it.type]);
  operands.resize(3);
  builder_.append(gimple_build_assign(result, source.code, unshare_expr(operands[0]),
                                      unshare_expr(operands[1]), unshare_expr(operands[2])));
  return result;
}

tree Steps::reference(const Statement &it, const Polynomial &offset) {
  tree original = reference_of(lifted_.sources[it.source].stmt);
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(original));
  if (get_object_alignment(original) < TYPE_ALIGN(type))
    type = build_aligned_type(type, get_object_alignment(original));
  tree alias_type = reference_alias_ptr_type(original);
  tree made = build2(MEM_REF, type, position_.address(lifted_.objects[it.access.object], offset),
                     build_int_cst(alias_type, 0));
  if (tree base = get_base_address(original);
      TREE_CODE(base) == MEM_REF && MR_DEPENDENCE_CLIQUE(base) == 1) {
    MR_DEPENDENCE_CLIQUE(made) = 1;
    MR_DEPENDENCE_BASE(made) = MR_DEPENDENCE_BASE(base);
  }
  return made;
}

tree Steps::emit_load(const Node &step, const Values &operands) {
  const Statement &it = statement(step);
  if (!it.access.affine())
    return copy_of(it, operands);
  if (const auto store = liberties_.forwarded.find(&step); store != liberties_.forwarded.end())
    return emit_forwarded_load(step, *store->second);
  const Polynomial offset = position_.in_this_copy(it.access.offset);
  const bool hoisted = liberties_.hoisted.count(&step);
  tree &value = (hoisted ? hoisted_loads_ : loads_)[{it.access.object, offset, it.type}];
  const auto load = [&] { return builder_.copy(lifted_.types[it.type], reference(it, offset)); };
  if (!value)
    value = hoisted ? builder_.within(position_.preheader(), load) : load();
  return value;
}

tree Steps::emit_forwarded_load(const Node &step, const Node &store) {
  const Statement &it = statement(step);
  tree type = lifted_.types[it.type];
  tree variable = create_tmp_reg(type, "cleave");
  position_.in_first_iteration([&] {
    tree first = builder_.copy(type, reference(it, position_.in_this_copy(it.access.offset)));
    builder_.append(gimple_build_assign(variable, first));
  });
  forwards_[&store].push_back(variable);
  return builder_.copy(type, variable);
}

void Steps::emit_store(const Node &step, const Values &operands) {
  const Statement &it = statement(step);
  for (tree variable : std::exchange(forwards_[&step], {}))
    builder_.append(gimple_build_assign(variable, unshare_expr(operands[0])));
  loads_.clear();
  if (!it.access.affine()) {
    copy_of(it, Values(operands.begin() + 1, operands.end()));
    return;
  }
  const Polynomial offset = position_.in_this_copy(it.access.offset);
  builder_.append(gimple_build_assign(reference(it, offset), unshare_expr(operands[0])));
  loads_[{it.access.object, offset, it.type}] = operands[0];
}

} // namespace cleave
