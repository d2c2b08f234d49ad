// Why a join's arms may be used below it: a name that an arm mentions is defined either above the
// join or inside the arm. Neither can be defined again without control passing the join again, so
// both still have the values they had on the edge.

#include "gcc/gcc.h"

#include "analysis/facts/context.h"

#include "analysis/facts/implicit.h"
#include "gcc/blocks.h"

namespace cleave::facts {
namespace {

constexpr unsigned most_join_arms = 12;
constexpr unsigned most_facts_in_an_arm = 16;

// The operands of the branch or switch that ends BLOCK, if the prover can read them. A switch has
// only the first.
std::pair<tree, tree> tested_values(basic_block block) {
  gimple *last = last_statement(block);
  if (const gswitch *choice = safe_dyn_cast<gswitch *>(last))
    if (is_tracked(gimple_switch_index(choice)))
      return {gimple_switch_index(choice), NULL_TREE};
  if (const gcond *branch = safe_dyn_cast<gcond *>(last))
    if (is_tracked(gimple_cond_lhs(branch)) && is_tracked(gimple_cond_rhs(branch)))
      return {gimple_cond_lhs(branch), gimple_cond_rhs(branch)};
  return {};
}

// Whether the test of LHS against RHS, which may be null, compares several leaves with each other.
bool compares_leaves(Names &names, tree lhs, tree rhs) {
  if (const Operation *logic = is_logic(lhs) ? names.operation_of(lhs) : nullptr) {
    if (logic->kind == Operation::Kind::Compare)
      return compares_leaves(names, logic->first(), logic->second());
    return std::any_of(logic->begin(), logic->end(),
                       [&](tree part) { return compares_leaves(names, part, NULL_TREE); });
  }
  Leaves leaves = names.expression_of(lhs).leaves;
  if (rhs)
    leaves.insert(names.expression_of(rhs).leaves);
  return leaves.size() > 1;
}

bool states_assumption(basic_block block) {
  for (edge way : block->succs)
    if (is_assumption(way->dest))
      return true;
  return false;
}

// Calls VISIT with each PHI of BLOCK whose result is tracked.
template <class Visitor> void for_tracked_phis(basic_block block, Visitor visit) {
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    if (is_tracked(gimple_phi_result(at.phi())))
      visit(at.phi());
}

} // namespace

bool is_back_edge(const_edge way) { return dominated_by_p(CDI_DOMINATORS, way->src, way->dest); }

edge entry_edge(basic_block header) {
  edge entry = nullptr;
  for (edge way : header->preds)
    if (!is_back_edge(way)) {
      if (entry)
        return nullptr;
      entry = way;
    }
  return entry;
}

bool is_defined_above(const_tree name, basic_block block) {
  if (SSA_NAME_IS_DEFAULT_DEF(name))
    return !is_undefined(name);
  basic_block home = gimple_bb(SSA_NAME_DEF_STMT(name));
  return home != block && dominated_by_p(CDI_DOMINATORS, block, home);
}

tree plain_leaf(Names &names, tree value) {
  while (const Operation *operation = names.operation_of(value)) {
    if (!operation->constant_added())
      return NULL_TREE;
    value = operation->first();
  }
  const bool is_leaf = TREE_CODE(value) == SSA_NAME && names.expression_of(value).operations == 0;
  return is_leaf ? value : NULL_TREE;
}

Context::Context(function *fn, Names &names, const Premises &premises)
    : names_(names), premises_(premises), at_start_(last_basic_block_for_fn(fn)),
      at_end_(at_start_) {
  // After a longjmp, a name need not have the value that its definition gave it.
  if (fn->calls_setjmp || fn->has_nonlocal_label)
    return;
  const bool had_post_dominators = dom_info_available_p(fn, CDI_POST_DOMINATORS);
  calculate_dominance_info(CDI_POST_DOMINATORS);
  std::vector<int> order(n_basic_blocks_for_fn(fn));
  order.resize(pre_and_rev_post_order_compute_fn(fn, nullptr, order.data(), false));
  std::vector<bool> visited(at_start_.size());
  visited[ENTRY_BLOCK] = true;
  for (const int index : order) {
    visit(BASIC_BLOCK_FOR_FN(fn, index), visited);
    visited[index] = true;
  }
  if (!had_post_dominators)
    free_dominance_info(fn, CDI_POST_DOMINATORS);
}

void Context::visit(basic_block block, const std::vector<bool> &visited) {
  bool is_header = false;
  bool is_regular = true;
  for (edge way : block->preds) {
    const bool comes_back = !visited[way->src->index];
    is_header |= comes_back;
    is_regular &= !(way->flags & EDGE_COMPLEX) && (!comes_back || is_back_edge(way));
  }
  const Fact *facts = facts_after(get_immediate_dominator(CDI_DOMINATORS, block));
  if (is_regular) {
    if (edge entry = entry_edge(block))
      facts = facts_on(entry);
    else if (!is_header && EDGE_COUNT(block->preds) <= most_join_arms)
      facts = add_join(block, facts);
    if (is_header)
      facts = add_loop(block, facts);
  }
  at_start_[block->index] = facts;
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    if (facts != at_start_[block->index])
      at_statement_[gsi_stmt(at)] = facts;
    facts = add_statement(gsi_stmt(at), facts);
  }
  at_end_[block->index] = facts;
}

const Fact *Context::facts_at(const gimple *statement) const {
  const auto found = at_statement_.find(statement);
  return found == at_statement_.end() ? at_start_[gimple_bb(statement)->index] : found->second;
}

const Fact *Context::add_statement(gimple *statement, const Fact *outer) {
  if (is_gimple_call(statement) ? !gimple_call_internal_p(statement) : !is_size_note(statement))
    return outer;
  Fact fact(Fact::Kind::Passed, outer);
  fact.statement = statement;
  const auto speak_of = [&](tree first, tree second) {
    fact.leaves.insert(names_.expression_of(first).leaves);
    fact.leaves.insert(names_.expression_of(second).leaves);
  };
  if (const auto check = implicit_check_in(statement); check && check->establishes_its_condition())
    speak_of(check->value, check->bound);
  if (premises_.is_defined)
    fact.assumed = assumption_in(statement).value_or(Alternatives());
  for (const std::vector<Comparison> &alternative : fact.assumed)
    for (const Comparison &comparison : alternative)
      speak_of(comparison.lhs, comparison.rhs);
  fact.is_relation = fact.leaves.size() > 1;
  return fact.leaves.size() == 0 ? outer : &facts_.emplace_back(std::move(fact));
}

// LEAVES, and for those that a join merges, what its arms speak of. This lets the test of a flag
// be found from the values that were compared when the flag was set.
Leaves Context::with_origins(const Leaves &leaves) const {
  Leaves result = leaves;
  for (const unsigned version : leaves)
    if (const gphi *phi = phi_of(ssa_name(version)))
      if (const Fact *join = at_start_[gimple_bb(phi)->index];
          join && join->block == gimple_bb(phi))
        result.insert(join->arm_leaves);
  return result;
}

const Fact *Context::facts_on(edge way) {
  const Fact *outer = facts_after(way->src);
  if (single_succ_p(way->src) || (way->flags & EDGE_COMPLEX))
    return outer;
  const auto [lhs, rhs] = tested_values(way->src);
  if (!lhs || (!premises_.is_defined && states_assumption(way->src)))
    return outer;
  const Fact *&known = edge_facts_[{way->src->index, way->dest->index}];
  if (!known) {
    Fact &fact = facts_.emplace_back(Fact::Kind::Branch, outer);
    fact.way = way;
    fact.leaves = names_.expression_of(lhs).leaves;
    if (rhs)
      fact.leaves.insert(names_.expression_of(rhs).leaves);
    const std::size_t tested = fact.leaves.size();
    fact.leaves = with_origins(fact.leaves);
    fact.is_range = tested == 1 && fact.leaves.size() == 1 && plain_leaf(names_, lhs);
    fact.is_relation = compares_leaves(names_, lhs, rhs);
    known = &fact;
  }
  return known;
}

const Fact *Context::add_join(basic_block block, const Fact *outer) {
  Fact join(Fact::Kind::Join, outer);
  join.block = block;
  for_tracked_phis(
      block, [&](gphi *phi) { join.leaves.insert(SSA_NAME_VERSION(gimple_phi_result(phi))); });
  // If every path from above comes here, then that one of them was taken says nothing.
  const bool selects_paths =
      !dominated_by_p(CDI_POST_DOMINATORS, get_immediate_dominator(CDI_DOMINATORS, block), block);
  if (!selects_paths && join.leaves.size() == 0)
    return outer;
  for (edge way : block->preds) {
    unsigned count = 0;
    for (const Fact *fact = facts_on(way); fact != outer && count < most_facts_in_an_arm;
         fact = fact->outer, ++count)
      join.arm_leaves.insert(fact->leaves);
  }
  if (selects_paths)
    join.leaves.insert(join.arm_leaves);
  for_tracked_phis(block, [&](gphi *phi) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      join.arm_leaves.insert(with_origins(names_.expression_of(gimple_phi_arg_def(phi, i)).leaves));
  });
  return join.leaves.size() == 0 ? outer : &facts_.emplace_back(join);
}

const Fact *Context::add_loop(basic_block header, const Fact *outer) {
  Fact loop(Fact::Kind::Loop, outer);
  loop.block = header;
  for_tracked_phis(
      header, [&](gphi *phi) { loop.leaves.insert(SSA_NAME_VERSION(gimple_phi_result(phi))); });
  return loop.leaves.size() == 0 ? outer : &facts_.emplace_back(loop);
}

} // namespace cleave::facts
