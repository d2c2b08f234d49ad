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

tree start_counter(const Builder::Loop &loop, tree type) {
  gphi *phi = create_phi_node(make_ssa_name(type), loop.loop->header);
  add_phi_arg(phi, build_zero_cst(type), single_succ_edge(loop.preheader), UNKNOWN_LOCATION);
  return gimple_phi_result(phi);
}

} // namespace

void Builder::begin_line(location_t location) {
  location_ = lines_.scoped(location);
  if (gimple *mark = lines_.is_new_line(location_) ? statement_mark(location_) : nullptr) {
    gimple_stmt_iterator end = gsi_last_bb(block_);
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

tree Builder::opaque(tree value) {
  tree made = make_ssa_name(TREE_TYPE(value));
  if (POINTER_TYPE_P(TREE_TYPE(value)) && SSA_NAME_PTR_INFO(value))
    duplicate_ssa_name_ptr_info(made, SSA_NAME_PTR_INFO(value));
  const auto operand = [](const char *constraint, tree name) {
    vec<tree, va_gc> *list = nullptr;
    vec_safe_push(
        list,
        build_tree_list(
            build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint)), name));
    return list;
  };
  gasm *identity =
      gimple_build_asm_vec("", operand("0", value), operand("=r", made), nullptr, nullptr);
  SSA_NAME_DEF_STMT(made) = identity;
  append(identity);
  return made;
}

tree Builder::assign(tree_code code, tree type, tree first, tree second, tree third) {
  if (code == VIEW_CONVERT_EXPR)
    return copy(type, build1(code, type, first));
  tree name = make_ssa_name(type);
  append(gimple_build_assign(name, code, first, second, third));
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

void Builder::in_scope(const Code &code) {
  scopes_.push_back(scope_count_++);
  code();
  scopes_.pop_back();
}

std::pair<edge, edge> Builder::branch(const Test &test, const Code &then, const Code &otherwise) {
  basic_block after = new_block();
  basic_block other = otherwise ? new_block() : after;
  edge second = proceed_if(test.code, test.left, test.right, test.likelihood, other);
  in_scope(then);
  edge first = join(after);
  if (otherwise) {
    other->count = second->count();
    block_ = other;
    in_scope(otherwise);
    second = join(after);
  }
  return {first, second};
}

Builder::Loop Builder::begin_loop(tree count, double trips) {
  Loop made;
  made.loop = alloc_loop();
  made.after = new_block();
  made.trips = trips;
  proceed_if(GT_EXPR, count, build_zero_cst(TREE_TYPE(count)), profile_probability::very_likely(),
             made.after);
  made.count = convert(sizetype, count);
  made.preheader = block_;
  made.exit = new_block();
  place_new_loop(cfun, made.loop);
  flow_loop_tree_node_add(block_->loop_father, made.loop);
  made.loop->finite_p = true;
  // GCC would warn of a loop whose count is found to be zero, before it removes the loop.
  made.loop->warned_aggressive_loop_optimizations = true;
  made.loop->header = block_in(made.loop, block_, block_->count.apply_scale(std::lround(trips), 1));
  join(made.loop->header);
  made.done = start_counter(made, sizetype);
  lines_.start_scope();
  scopes_.push_back(scope_count_++);
  return made;
}

tree Builder::counter_as(Loop &loop, tree type) {
  if (TYPE_PRECISION(type) >= TYPE_PRECISION(sizetype))
    return convert(type, loop.done);
  for (const auto &[known, counter] : loop.narrow)
    if (known == type)
      return counter;
  return loop.narrow.emplace_back(type, start_counter(loop, type)).second;
}

void Builder::end_loop(const Loop &loop, tree step) {
  std::vector<std::pair<tree, tree>> steps;
  const auto advance = [&](tree counter, tree by) {
    return steps.emplace_back(counter, assign(PLUS_EXPR, TREE_TYPE(counter), counter, by)).second;
  };
  for (const auto &[type, counter] : loop.narrow)
    advance(counter, build_one_cst(type));
  const profile_probability leave =
      profile_probability::guessed_always().apply_scale(1, std::lround(loop.trips));
  proceed_if(NE_EXPR, advance(loop.done, step), loop.count, leave.invert(), loop.exit);
  loop.loop->latch = block_;
  edge back = fall_through(block_, loop.loop->header);
  for (const auto &[counter, next] : steps)
    add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(counter)), next, back, UNKNOWN_LOCATION);
  block_ = loop.exit;
  join(loop.after);
  lines_.start_scope();
  scopes_.pop_back();
}

} // namespace cleave
