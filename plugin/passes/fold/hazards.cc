#include "gcc/gcc.h"

#include "passes/fold/hazards.h"

namespace cleave::fold_pass {
namespace {

// Whether the asm constraint TEXT accepts anything but a literal.
bool accepts_variable(const char *text) {
  for (; *text; text += CONSTRAINT_LEN(*text, text)) {
    if (std::strchr("gX[0123456789", *text))
      return true;
    const constraint_num constraint = lookup_constraint(text);
    if (reg_class_for_constraint(constraint) != NO_REGS ||
        insn_extra_memory_constraint(constraint) || insn_extra_address_constraint(constraint))
      return true;
  }
  return false;
}

bool has_variable_for_literal(const gasm *assembly, const KnownConstants &known) {
  for (unsigned i = 0; i < gimple_asm_ninputs(assembly); ++i) {
    tree operand = gimple_asm_input_op(assembly, i);
    const char *constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
    if (TREE_CODE(TREE_VALUE(operand)) != SSA_NAME || accepts_variable(constraint))
      continue;
    // The target's own letters accept only some literals.
    if (!std::strpbrk(constraint, "in") ||
        !literal_of(TREE_VALUE(operand), gimple_bb(assembly), known))
      return true;
  }
  return false;
}

tree nothing_known(tree, basic_block) { return NULL_TREE; }

// Nothing tells which integer arguments of a target's builtin must be small literals.
bool is_target_builtin_with_variable(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (callee && fndecl_built_in_p(callee, BUILT_IN_MD))
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
      if (tree argument = gimple_call_arg(call, i);
          TREE_CODE(argument) == SSA_NAME && INTEGRAL_TYPE_P(TREE_TYPE(argument)))
        return true;
  return false;
}

bool is_hazardous_call(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return callee && (lookup_attribute("error", DECL_ATTRIBUTES(callee)) ||
                    lookup_attribute("warning", DECL_ATTRIBUTES(callee)) ||
                    is_target_builtin_with_variable(call));
}

// Whether FUNCTION is GCC's own, or a second name that a system header gives to a library's, as
// _FORTIFY_SOURCE does to reach the unchecked `read`.
bool is_supplied(tree function) {
  return fndecl_built_in_p(function) ||
         (DECL_IN_SYSTEM_HEADER(function) && DECL_ASSEMBLER_NAME_SET_P(function) &&
          IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(function))[0] == '*');
}

// The functions and variables that STATEMENT names and that may be defined nowhere.
std::vector<tree> external_symbols(gimple *statement) {
  std::vector<tree> symbols;
  const walk_tree_fn note = [](tree *part, int *, void *list) {
    if (VAR_OR_FUNCTION_DECL_P(*part) && DECL_EXTERNAL(*part) &&
        !(TREE_CODE(*part) == FUNCTION_DECL && is_supplied(*part)))
      static_cast<std::vector<tree> *>(list)->push_back(*part);
    return NULL_TREE;
  };
  if (!is_gimple_debug(statement))
    for (unsigned i = 0; i < gimple_num_ops(statement); ++i)
      walk_tree(gimple_op_ptr(statement, i), note, &symbols, nullptr);
  return symbols;
}

} // namespace

bool lacks_literal(const gimple *statement) {
  if (const gasm *assembly = dyn_cast<const gasm *>(statement))
    return has_variable_for_literal(assembly, nothing_known);
  const gcall *call = dyn_cast<const gcall *>(statement);
  return call && is_target_builtin_with_variable(call);
}

// One round of conditional constant propagation, in which the PHIs of loops are not known.
void Hazards::find_live_code(function *fn) {
  std::vector<int> order(n_basic_blocks_for_fn(fn));
  order.resize(pre_and_rev_post_order_compute_fn(fn, nullptr, order.data(), false));
  std::vector<bool> is_visited(is_live_.size());
  std::vector<edge> only_exit(is_live_.size());
  std::map<unsigned, tree> merged; // The constant PHIs, by SSA version.
  is_live_[ENTRY_BLOCK] = is_visited[ENTRY_BLOCK] = true;
  const auto may_be_taken = [&](edge way) {
    const int from = way->src->index;
    return is_live_[from] && (!only_exit[from] || only_exit[from] == way);
  };
  const KnownConstants known = [&](tree name, basic_block) {
    if (const std::optional<Query> query = as_query(SSA_NAME_DEF_STMT(name));
        query && !query->is_late)
      return build_int_cst(TREE_TYPE(name), CONSTANT_CLASS_P(query->argument));
    const auto found = merged.find(SSA_NAME_VERSION(name));
    return found == merged.end() ? NULL_TREE : found->second;
  };
  const auto constant_of = [&](const gphi *phi) {
    tree common = NULL_TREE;
    for (edge way : gimple_bb(phi)->preds) {
      if (is_visited[way->src->index] && !may_be_taken(way))
        continue;
      tree value = literal_of(gimple_phi_arg_def(phi, way->dest_idx), way->src, known);
      if (!value || (common && !operand_equal_p(common, value, 0)))
        return NULL_TREE;
      common = value;
    }
    return common;
  };
  for (const int index : order) {
    basic_block block = BASIC_BLOCK_FOR_FN(fn, index);
    for (edge way : block->preds)
      is_live_[index] = is_live_[index] || may_be_taken(way);
    if (is_live_[index]) {
      for (gphi_iterator at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at);
           gsi_next_nonvirtual_phi(&at))
        if (tree value = constant_of(at.phi()))
          merged[SSA_NAME_VERSION(gimple_phi_result(at.phi()))] = value;
      only_exit[index] = edge_taken(block, known);
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        for (tree symbol : external_symbols(gsi_stmt(at)))
          live_symbols_.insert(symbol);
    }
    is_visited[index] = true;
  }
}

// Whether only a true answer would bring STATEMENT to the assembler or its symbols to the linker,
// and they might refuse it.
bool Hazards::is_new_to_build(gimple *statement) const {
  if (is_live_[gimple_bb(statement)->index])
    return false;
  if (const gasm *assembly = dyn_cast<gasm *>(statement))
    for (const char *directive : {".err", ".abort", ".warning"})
      if (std::strstr(gimple_asm_string(assembly), directive))
        return true;
  const std::vector<tree> symbols = external_symbols(statement);
  return std::any_of(symbols.begin(), symbols.end(),
                     [&](tree symbol) { return !live_symbols_.count(symbol); });
}

const gimple *Hazards::hazard_in(basic_block block, const KnownConstants &known) const {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    const gasm *assembly = dyn_cast<gasm *>(gsi_stmt(at));
    const gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
    if ((assembly && has_variable_for_literal(assembly, known)) ||
        (call && is_hazardous_call(call)) || is_new_to_build(gsi_stmt(at)))
      return gsi_stmt(at);
  }
  return nullptr;
}

Hazards::Hazards(function *fn) : is_live_(last_basic_block_for_fn(fn)), precedes_hazard_(is_live_) {
  find_live_code(fn);
  std::vector<basic_block> work;
  const auto reach = [&](basic_block block) {
    if (!precedes_hazard_[block->index])
      work.push_back(block);
    precedes_hazard_[block->index] = true;
  };
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (hazard_in(block, nothing_known))
      reach(block);
  while (!work.empty()) {
    block = work.back();
    work.pop_back();
    for (edge way : block->preds)
      reach(way->src);
  }
}

const gimple *Hazards::survivor(const Query &query, tree value,
                                const std::map<unsigned, tree> &decided,
                                const std::map<int, edge> &taken) const {
  basic_block start = gimple_bb(query.statement);
  const std::vector<tree> replaced = unpromoted(query.argument);
  const KnownConstants known = [&](tree name, basic_block user) {
    if (name == query.result)
      return build_one_cst(TREE_TYPE(name));
    if (const auto found = decided.find(SSA_NAME_VERSION(name)); found != decided.end())
      return found->second;
    const bool is_replaced = std::find(replaced.begin(), replaced.end(), name) != replaced.end() &&
                             dominated_by_p(CDI_DOMINATORS, user, start);
    return is_replaced ? fold_convert(TREE_TYPE(name), value) : NULL_TREE;
  };
  std::set<int> seen{start->index};
  for (std::vector<basic_block> work{start}; !work.empty();) {
    basic_block block = work.back();
    work.pop_back();
    if (const gimple *hazard = hazard_in(block, known))
      return hazard;
    const auto planned = taken.find(block->index);
    edge only = planned != taken.end() ? planned->second : edge_taken(block, known);
    for (edge way : block->succs)
      if ((!only || way == only) && can_follow(way->dest) && seen.insert(way->dest->index).second)
        work.push_back(way->dest);
  }
  return nullptr;
}

} // namespace cleave::fold_pass
