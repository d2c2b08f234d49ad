#include "gcc/gcc.h"

#include "passes/address/index_sharing.h"

#include "passes/address/address_tree.h"
#include "gcc/bisection.h"
#include "gcc/blocks.h"
#include "gcc/integers.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "model/result.h"
#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

// The costs here are counts of instructions that RTL may yet combine, so a small gain is none.
constexpr int least_saving = 3;

// What reading one statement counts for against the limit on steps.
constexpr unsigned steps_per_statement = 100;

// An access of the group, with the node for its address.
struct Member {
  const AddressNode *node;
  AddressAccess access;

  tree reference() const { return *access.reference; }
  basic_block block() const { return gimple_bb(access.statement); }
};

// Accesses that would share one base, in reverse postorder.
using Run = std::vector<Member>;

bool is_local(tree root) { return DECL_P(root) && !is_global_var(root); }

// Whether a pointer into ROOT can be made without costing alias information. An address made from
// integers has no object to point into, and is left to the second half of the pass.
bool can_point_into(tree root) {
  if (!root)
    return false;
  if (TREE_CODE(root) == SSA_NAME)
    return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(root);
  if (!VAR_P(root) || DECL_HARD_REGISTER(root) || DECL_THREAD_LOCAL_P(root) ||
      DECL_HAS_VALUE_EXPR_P(root) || !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(root))))
    return false;
  return TREE_ADDRESSABLE(root) ||
         (is_global_var(root) && (TREE_PUBLIC(root) || TREE_READONLY(root)));
}

// Whether ACCESS is a load or store of one scalar that a plain MEM_REF can stand for.
bool is_rewritable(const AddressAccess &access) {
  const tree reference = *access.reference;
  if (!gimple_assign_single_p(access.statement) || !is_gimple_reg_type(TREE_TYPE(reference)) ||
      TYPE_MODE(TREE_TYPE(reference)) == BLKmode ||
      reverse_storage_order_for_component_p(reference))
    return false;
  // A packed field may be accessed piecewise, in ways that depend on what contains it.
  const tree base = get_base_address(reference);
  return get_object_alignment(reference) >= TYPE_ALIGN(TYPE_MAIN_VARIANT(TREE_TYPE(reference))) &&
         !(TREE_CODE(base) == MEM_REF && REF_REVERSE_STORAGE_ORDER(base));
}

bool ends_in_branch(basic_block block) {
  const gimple *last = last_statement(block);
  return last && (gimple_code(last) == GIMPLE_COND || gimple_code(last) == GIMPLE_SWITCH);
}

// Whether SECOND may use the base that FIRST does. No base lives across a call: the second half
// can price that. GCC takes a local to be live only from a mention of it to its clobber, so a
// pointer to one must not outlast either.
bool can_join(const Member &first, const Member &second) {
  if (first.access.calls_before != second.access.calls_before ||
      first.block()->loop_father != second.block()->loop_father)
    return false;
  // For speed, no path may compute a base that did not compute the address before.
  basic_block common = nearest_common_dominator(CDI_DOMINATORS, first.block(), second.block());
  if (common != first.block() && (optimize_function_for_speed_p(cfun) || !ends_in_branch(common) ||
                                  common->loop_father != first.block()->loop_father))
    return false;
  return !is_local(first.node->root) ||
         (first.block() == second.block() &&
          first.access.clobbers_before == second.access.clobbers_before);
}

std::vector<Run> runs_of(const std::vector<const AddressNode *> &group) {
  Run members;
  for (const AddressNode *node : group)
    for (const AddressAccess &access : node->accesses)
      if (is_rewritable(access))
        members.push_back({node, access});
  std::stable_sort(members.begin(), members.end(), [](const Member &left, const Member &right) {
    return left.access.position < right.access.position;
  });
  std::vector<Run> runs;
  for (const Member &member : members) {
    if (runs.empty() || !can_join(runs.back().front(), member))
      runs.emplace_back();
    runs.back().push_back(member);
  }
  return runs;
}

// The last statement that dominates all of RUN: its first access, or a branch. The definitions
// that the address needs dominate each access, so they come before it.
gimple *place_of(const Run &run) {
  basic_block common = run.front().block();
  for (const Member &member : run)
    common = nearest_common_dominator(CDI_DOMINATORS, common, member.block());
  return common == run.front().block() ? run.front().access.statement : last_statement(common);
}

// The lowest address of RUN, since targets reach further upwards.
const AddressNode &base_of(const Run &run) {
  return *std::min_element(run.begin(), run.end(), [](const Member &left, const Member &right) {
            return left.node->offset.constant() < right.node->offset.constant();
          })->node;
}

// Whether the target can make the access REFERENCE at a register plus INDEX * STEP plus OFFSET.
bool is_addressing_mode(tree reference, const Integer &step, const Integer &offset) {
  mem_address parts = {};
  parts.base = integer_one_node;
  parts.index = step != 0 ? integer_one_node : nullptr;
  parts.step = step > 1 ? constant(sizetype, step) : nullptr;
  parts.offset = offset != 0 ? constant(sizetype, offset) : nullptr;
  return valid_mem_ref_p(TYPE_MODE(TREE_TYPE(reference)), ADDR_SPACE_GENERIC, &parts);
}

// The instructions that multiply by FACTOR and add the result to something.
int cost_of_term(const Integer &factor) {
  if (factor == 1 || !factor.fits_long())
    return 1;
  return 1 + std::min(popcount_hwi(absu_hwi(factor.to_long())), 2);
}

int cost_of_widening(tree name) {
  return TYPE_PRECISION(TREE_TYPE(name)) < TYPE_PRECISION(sizetype);
}

// The SSA names in REFERENCE: its indices, outermost first, and its pointer.
std::vector<tree> names_in(tree reference) {
  std::vector<tree> names;
  for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
    if (TREE_CODE(reference) == ARRAY_REF && TREE_CODE(TREE_OPERAND(reference, 1)) == SSA_NAME)
      names.push_back(TREE_OPERAND(reference, 1));
  if (TREE_CODE(reference) == MEM_REF && TREE_CODE(TREE_OPERAND(reference, 0)) == SSA_NAME)
    names.push_back(TREE_OPERAND(reference, 0));
  return names;
}

// The instructions that the subscripts of REFERENCE expand to.
int cost_of_subscripts(tree reference) {
  int cost = 0;
  bool mode_is_free = true;
  for (tree part = reference; handled_component_p(part); part = TREE_OPERAND(part, 0)) {
    if (TREE_CODE(part) != ARRAY_REF || TREE_CODE(TREE_OPERAND(part, 1)) != SSA_NAME)
      continue;
    const Integer size = static_cast<long>(TREE_INT_CST_LOW(array_ref_element_size(part)));
    cost += cost_of_widening(TREE_OPERAND(part, 1));
    if (!std::exchange(mode_is_free, false) || !is_addressing_mode(reference, size, 0))
      cost += cost_of_term(size);
  }
  return cost;
}

// The instructions that only the addresses of RUN need, other than those that BASE is made from.
int cost_of_dead_statements(const AddressTree &addresses, const Run &run, const AddressNode &base) {
  std::set<tree> kept = {base.root};
  for (const auto &term : base.offset.terms())
    kept.insert(addresses.name_of(term.variable));
  std::vector<tree> released;
  for (const Member &member : run)
    for (tree name : names_in(member.reference()))
      released.push_back(name);

  int cost = 0;
  std::map<tree, unsigned> uses_left;
  while (!released.empty()) {
    const tree name = released.back();
    released.pop_back();
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (kept.count(name) || !is_gimple_assign(definition) || gimple_vuse(definition))
      continue;
    const auto [entry, is_new] = uses_left.try_emplace(name);
    if (is_new)
      entry->second = num_imm_uses(name);
    if (--entry->second > 0)
      continue;
    cost += !gimple_assign_cast_p(definition) || cost_of_widening(gimple_assign_rhs1(definition));
    tree operand = nullptr;
    ssa_op_iter iterator;
    FOR_EACH_SSA_TREE_OPERAND (operand, definition, iterator, SSA_OP_USE)
      released.push_back(operand);
  }
  return cost;
}

// How many instructions RUN saves by sharing BASE; nothing if the first access computes all that
// the others need, which the second half sees for itself.
std::optional<int> saving_of(const AddressTree &addresses, const Run &run,
                             const AddressNode &base) {
  // For each spelling, the block that last computed it.
  std::map<std::vector<tree>, basic_block> spellings;
  int computations = 0;
  int saving = cost_of_dead_statements(addresses, run, base);
  for (const Member &member : run) {
    basic_block &computed = spellings[names_in(member.reference())];
    if (!computed || !dominated_by_p(CDI_DOMINATORS, member.block(), computed)) {
      computed = member.block();
      computations++;
      saving += cost_of_subscripts(member.reference());
    }
    const Integer distance = member.node->offset.constant() - base.offset.constant();
    saving -= is_addressing_mode(member.reference(), 0, distance) ? 0 : 2;
  }
  for (const auto &term : base.offset.terms())
    saving -= cost_of_term(term.coefficient) + cost_of_widening(addresses.name_of(term.variable));
  saving -= base.offset.constant() != 0;
  return computations > 1 ? std::optional(saving) : std::nullopt;
}

// Computes BASE for RUN. The arithmetic is unsigned, so it cannot overflow.
tree emit_base(const AddressTree &addresses, const Run &run, const AddressNode &base) {
  gimple_seq sequence = nullptr;
  const location_t location = gimple_location(run.front().access.statement);
  tree offset = size_zero_node;
  for (const auto &term : base.offset.terms()) {
    tree value = gimple_convert(&sequence, location, sizetype, addresses.name_of(term.variable));
    value = gimple_build(&sequence, location, MULT_EXPR, sizetype, value,
                         constant(sizetype, term.coefficient));
    offset = gimple_build(&sequence, location, PLUS_EXPR, sizetype, offset, value);
  }
  offset = gimple_build(&sequence, location, PLUS_EXPR, sizetype, offset,
                        constant(sizetype, base.offset.constant()));

  // The base points where its root does, but has no known alignment and is not known to be nonnull.
  const tree pointer = make_temp_ssa_name(ptr_type_node, nullptr, "base");
  tree root = base.root;
  if (DECL_P(root)) {
    mark_addressable(root);
    pt_solution_set_var(&get_ptr_info(pointer)->pt, root);
    root = build_fold_addr_expr(root);
  } else if (SSA_NAME_PTR_INFO(root)) {
    duplicate_ssa_name_ptr_info(pointer, SSA_NAME_PTR_INFO(root));
    reset_flow_sensitive_info(pointer);
  }
  gassign *sum = gimple_build_assign(pointer, POINTER_PLUS_EXPR, root, offset);
  gimple_set_location(sum, location);
  gimple_seq_add_stmt(&sequence, sum);
  gimple_stmt_iterator first = gsi_for_stmt(place_of(run));
  gsi_insert_seq_before(&first, sequence, GSI_SAME_STMT);
  return pointer;
}

// The access OLD, made at DISTANCE from POINTER.
tree rebased(tree old, tree pointer, const Integer &distance) {
  tree type = TREE_TYPE(old);
  if (const unsigned alignment = get_object_alignment(old); alignment != TYPE_ALIGN(type))
    type = build_aligned_type(type, alignment);
  const tree reference =
      build2(MEM_REF, type, pointer, constant(reference_alias_ptr_type(old), distance));
  TREE_THIS_VOLATILE(reference) = TREE_THIS_VOLATILE(old);
  TREE_SIDE_EFFECTS(reference) = TREE_SIDE_EFFECTS(old);
  if (const tree base = get_base_address(old); TREE_CODE(base) == MEM_REF) {
    MR_DEPENDENCE_CLIQUE(reference) = MR_DEPENDENCE_CLIQUE(base);
    MR_DEPENDENCE_BASE(reference) = MR_DEPENDENCE_BASE(base);
  }
  return reference;
}

// Whether BASE can be computed from its variables anywhere below their definitions.
bool is_computable(const AddressTree &addresses, const AddressNode &base) {
  return std::all_of(base.offset.terms().begin(), base.offset.terms().end(), [&](const auto &term) {
    const tree name = addresses.name_of(term.variable);
    return TREE_CODE(name) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name);
  });
}

// BASE in the names of the source. GCC's temporaries would mean nothing to the reader.
std::string base_text(const AddressTree &addresses, const AddressNode &base) {
  const std::string root = user_name(base.root);
  if (root.empty())
    return "a computed address";
  bool is_named = true;
  const std::string offset = base.offset.to_string([&](Variable variable) {
    std::string name = user_name(addresses.name_of(variable));
    is_named &= !name.empty();
    return name;
  });
  const std::string start = (DECL_P(base.root) ? "&" : "") + root;
  if (!is_named)
    return start + " + a computed offset";
  return offset[0] == '-' ? start + " - " + offset.substr(1) : start + " + " + offset;
}

// The time goes in the loops. Their addresses belong to induction-variable optimization, and a
// change beside them gains little while it disturbs their registers.
bool is_left_to_its_loops(function *fn) {
  return !forced() && optimize_function_for_speed_p(fn) && loops_for_fn(fn)->tree_root->inner;
}

// A run that could share a base, and what that would save.
struct Candidate {
  Run run;
  int saving;
};

std::string subject_text(const AddressTree &addresses, const Run &run) {
  return "base " + base_text(addresses, base_of(run)) + " among " + counted(run.size(), "use");
}

// The user can do nothing about this, so it is not a remark.
void dump_refusal(const AddressTree &addresses, const Run &run, const char *reason) {
  if (dump_file)
    fprintf(dump_file, "not sharing %s: %s\n", subject_text(addresses, run).c_str(), reason);
}

std::vector<Candidate> candidates_of(function *fn, const AddressTree &addresses) {
  // A trial takes the risk out of a small gain.
  const int least = holds_trials(fn) ? 1 : least_saving;
  std::vector<Candidate> candidates;
  for (const std::vector<const AddressNode *> &group : addresses.groups()) {
    if (group[0]->has_constant_path() || !can_point_into(group[0]->root))
      continue;
    for (const Run &run : runs_of(group)) {
      if (run.size() < 2 || !is_computable(addresses, base_of(run)))
        continue;
      const std::optional<int> saving = saving_of(addresses, run, base_of(run));
      if (!saving)
        continue;
      if (is_left_to_its_loops(fn))
        dump_refusal(addresses, run, "the function has loops and is optimized for speed");
      else if (!forced() && *saving < least)
        dump_refusal(addresses, run, "it would save too little");
      else
        candidates.push_back({run, std::max(*saving, 0)});
    }
  }
  return candidates;
}

// Tries all of CANDIDATES, and those that the estimate is sure of. Returns the winners, with their
// shares of the bytes saved.
std::vector<Candidate> choose_by_trial(function *fn, const std::vector<Candidate> &candidates) {
  std::vector<Candidate> sure;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(sure),
               [](const Candidate &candidate) { return candidate.saving >= least_saving; });
  Contest contest(fn);
  std::vector<Candidate> best;
  if (contest.next_wins())
    best = candidates;
  if (!sure.empty() && sure.size() < candidates.size() && contest.next_wins())
    best = sure;
  for (Candidate &candidate : best)
    candidate.saving = contest.saving() / static_cast<int>(best.size());
  return best;
}

// Rewrites RUN, and adds the names that it no longer uses to RELEASED.
void share_run(const AddressTree &addresses, const Run &run, bitmap released) {
  const AddressNode &base = base_of(run);
  const tree pointer = emit_base(addresses, run, base);
  for (const Member &member : run) {
    for (tree name : names_in(member.reference()))
      bitmap_set_bit(released, SSA_NAME_VERSION(name));
    *member.access.reference = rebased(member.reference(), pointer,
                                       member.node->offset.constant() - base.offset.constant());
    update_stmt(member.access.statement);
  }
}

} // namespace

void share_indices(function *fn) {
  // Where pointers are widened to make addresses, a base must not wrap around, and one might.
  if (Pmode != ptr_mode)
    return;
  if (!dump_file && !forced() && (is_left_to_its_loops(fn) || !has_variable_addresses(fn)))
    return;
  calculate_dominance_info(CDI_DOMINATORS);
  const AddressTree addresses(fn, limit_of(Limit::AddressSteps) / steps_per_statement);
  if (!addresses.is_complete())
    return remark_missed(
        dump_user_location_t::from_function_decl(fn->decl), "base-search-past-limit",
        std::string("not sharing indices: too many statements for ") +
            limit_name(Limit::AddressSteps) + "=" + std::to_string(limit_of(Limit::AddressSteps)));
  if (dump_file)
    addresses.dump(dump_file);
  std::vector<Candidate> chosen = candidates_of(fn, addresses);
  if (!chosen.empty() && holds_trials(fn))
    chosen = choose_by_trial(fn, chosen);
  auto_bitmap released;
  for (const auto &[run, saving] : chosen) {
    if (!claim_change())
      break;
    share_run(addresses, run, released);
    if (remarks_wanted())
      remark_change(run.front().access.statement, "rebased",
                    "shared " + subject_text(addresses, run) + ", saving about " +
                        counted(saving, holds_trials(fn) ? "byte" : "instruction"));
  }
  simple_dce_from_worklist(released);
}

} // namespace cleave
