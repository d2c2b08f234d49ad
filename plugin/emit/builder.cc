#include "emit/builder.h"

namespace cleave {
namespace {

edge connect(basic_block from, basic_block to, int flags, profile_probability likelihood) {
  edge made = make_edge(from, to, flags);
  made->probability = likelihood;
  return made;
}

edge fall_through(basic_block from, basic_block to) {
  return connect(from, to, EDGE_FALLTHRU, profile_probability::always());
}

basic_block block_in(class loop *loop, basic_block after, profile_count count) {
  basic_block block = create_empty_bb(after);
  block->count = count;
  add_bb_to_loop(block, loop);
  return block;
}

tree start_counter(const Builder::Loop &loop, tree first) {
  gphi *phi = create_phi_node(make_ssa_name(TREE_TYPE(first)), loop.loop->header);
  add_phi_arg(phi, first, single_succ_edge(loop.preheader), UNKNOWN_LOCATION);
  return gimple_phi_result(phi);
}

} // namespace

void Builder::begin_line(location_t location) {
  location_ = lines_.scoped(location);
  if (lines_.is_new_line(location_))
    mark_line_in(block_);
}

void Builder::mark_line_in(basic_block block) {
  if (gimple *mark = statement_mark(location_)) {
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, mark, GSI_NEW_STMT);
  }
}

void Builder::append(gimple *stmt) {
  gimple_set_location(stmt, location_);
  // The original loop stays, and draws whatever warnings the source deserves.
  gimple_set_no_warning(stmt, true);
  gimple_stmt_iterator end = gsi_last_bb(block_);
  gsi_insert_after(&end, stmt, GSI_NEW_STMT);
}

void Builder::flush(gimple_seq sequence) {
  for (gimple_stmt_iterator it = gsi_start(sequence); !gsi_end_p(it);) {
    gimple *stmt = gsi_stmt(it);
    gsi_remove(&it, false);
    append(stmt);
  }
}

tree Builder::build(tree_code code, tree type, tree operand) {
  gimple_seq sequence = nullptr;
  tree result = gimple_build(&sequence, location_, code, type, operand);
  flush(sequence);
  return result;
}

tree Builder::build(tree_code code, tree type, tree first, tree second) {
  gimple_seq sequence = nullptr;
  tree result = gimple_build(&sequence, location_, code, type, first, second);
  flush(sequence);
  return result;
}

tree Builder::convert(tree type, tree value) {
  return useless_type_conversion_p(type, TREE_TYPE(value)) ? value : build(NOP_EXPR, type, value);
}

tree Builder::copy(tree type, tree value) {
  tree name = make_ssa_name(type);
  append(gimple_build_assign(name, value));
  return name;
}

basic_block Builder::new_block() const {
  return block_in(block_->loop_father, block_, block_->count);
}

void Builder::start_block() { join(new_block()); }

edge Builder::join(basic_block join) { return fall_through(std::exchange(block_, join), join); }

edge Builder::proceed_if(tree_code code, tree left, tree right, profile_probability likelihood,
                         basic_block other) {
  append(gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE));
  basic_block test = std::exchange(block_, new_block());
  block_->count = connect(test, block_, EDGE_TRUE_VALUE, likelihood)->count();
  return connect(test, other, EDGE_FALSE_VALUE, likelihood.invert());
}

Builder::Loop Builder::begin_loop(tree first, tree last, long step, double trips) {
  Loop made{alloc_loop(), nullptr, new_block(), NULL_TREE, first, last, step, trips, {}};
  proceed_if(LE_EXPR, first, last, profile_probability::very_likely(), made.after);
  made.preheader = block_;
  place_new_loop(cfun, made.loop);
  flow_loop_tree_node_add(block_->loop_father, made.loop);
  made.loop->finite_p = true;
  made.loop->header = block_in(made.loop, block_, block_->count.apply_scale(std::lround(trips), 1));
  join(made.loop->header);
  made.counter = start_counter(made, first);
  lines_.start_scope();
  return made;
}

tree Builder::counter_as(Loop &loop, tree type) {
  if (TYPE_PRECISION(type) >= TYPE_PRECISION(TREE_TYPE(loop.counter)))
    return convert(type, loop.counter);
  for (const auto &[known, counter] : loop.narrow)
    if (known == type)
      return counter;
  tree first = within(loop.preheader, [&] { return convert(type, loop.first); });
  return loop.narrow.emplace_back(type, start_counter(loop, first)).second;
}

void Builder::end_loop(const Loop &loop) {
  std::vector<std::pair<tree, tree>> steps;
  const auto advance = [&](tree counter) {
    tree type = TREE_TYPE(counter);
    tree next = make_ssa_name(type);
    append(gimple_build_assign(next, PLUS_EXPR, counter, build_int_cst(type, loop.step)));
    return steps.emplace_back(counter, next).second;
  };
  for (const auto &[type, counter] : loop.narrow)
    advance(counter);
  const profile_probability leave =
      profile_probability::guessed_always().apply_scale(1, std::lround(loop.trips));
  basic_block exit = block_in(loop.after->loop_father, block_, loop.preheader->count);
  proceed_if(LE_EXPR, advance(loop.counter), loop.last, leave.invert(), exit);
  loop.loop->latch = block_;
  edge back = fall_through(block_, loop.loop->header);
  for (const auto &[counter, next] : steps)
    add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(counter)), next, back, UNKNOWN_LOCATION);
  block_ = exit;
  join(loop.after);
  lines_.start_scope();
}

} // namespace cleave
