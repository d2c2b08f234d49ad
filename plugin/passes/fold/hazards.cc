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

bool lacks_literal(const gasm *assembly, const KnownConstants &known) {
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

bool is_hazardous_call(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (!callee)
    return false;
  if (lookup_attribute("error", DECL_ATTRIBUTES(callee)) ||
      lookup_attribute("warning", DECL_ATTRIBUTES(callee)))
    return true;
  // Nothing tells which integer arguments of a target's builtin must be small literals.
  if (fndecl_built_in_p(callee, BUILT_IN_MD))
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
      if (tree argument = gimple_call_arg(call, i);
          TREE_CODE(argument) == SSA_NAME && INTEGRAL_TYPE_P(TREE_TYPE(argument)))
        return true;
  return false;
}

const gimple *hazard_in(basic_block block, const KnownConstants &known) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    const gasm *assembly = dyn_cast<gasm *>(gsi_stmt(at));
    const gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
    if ((assembly && lacks_literal(assembly, known)) || (call && is_hazardous_call(call)))
      return gsi_stmt(at);
  }
  return nullptr;
}

} // namespace

Hazards::Hazards(function *fn) : precedes_hazard_(last_basic_block_for_fn(fn)) {
  std::vector<basic_block> work;
  const auto reach = [&](basic_block block) {
    if (!precedes_hazard_[block->index])
      work.push_back(block);
    precedes_hazard_[block->index] = true;
  };
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (hazard_in(block, [](tree, basic_block) { return NULL_TREE; }))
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
