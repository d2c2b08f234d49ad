#include "gcc/work.h"

#include "gcc/emulation.h"
#include "gcc/lanes.h"
#include "gcc/options.h"
#include "gcc/target.h"

namespace cleave {
namespace {

constexpr double load_latency = 4;
// A division starts this many times within its latency.
constexpr double divisions_in_flight = 3;
// Instructions taken for a call to a function of which nothing else is known.
constexpr double call_slots = 30;
constexpr unsigned imagined_vector_bytes = 16;

// Most changes are planned for the vectorizer's sake. So that `force` makes them on a target
// without vectors too, it plans there as if every operation had a vector form.
bool imagines_vectors() { return forced() && !vector_type_for(unsigned_type_node); }

unsigned bytes_of(tree type) {
  // A truth value is a lane of a mask, or a word of a buffer.
  return TREE_CODE(type) == BOOLEAN_TYPE ? 4 : std::max<unsigned>(1, int_size_in_bytes(type));
}

unsigned reduction_class(tree_code code, tree type) {
  const bool regroups = INTEGRAL_TYPE_P(type) || flag_associative_math;
  switch (code) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return regroups ? PLUS_EXPR : 0;
  case MULT_EXPR:
    return regroups ? code : 0;
  case MIN_EXPR:
  case MAX_EXPR:
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
    return code;
  case COND_EXPR:
    return Work::choice;
  default:
    return 0;
  }
}

void add_division(Work &work, rtx_code code, tree type) {
  work.latency = operation_cycles(code, type);
  work.busy = work.latency / divisions_in_flight;
}

bool calls_library(tree_code code, tree type, tree operand) {
  const bool arithmetic =
      TREE_CODE_CLASS(code) == tcc_binary || TREE_CODE_CLASS(code) == tcc_comparison;
  const bool converts = code == FLOAT_EXPR || code == FIX_TRUNC_EXPR ||
                        (CONVERT_EXPR_CODE_P(code) && TYPE_MODE(type) != TYPE_MODE(operand));
  return (arithmetic || converts) && (is_soft_float(type) || is_soft_float(operand));
}

Work work_of_call(const gcall *call) {
  tree type = TREE_TYPE(gimple_call_lhs(call));
  Work work = idle_work(type);
  work.vectorizable = has_vector_call(call);
  const bool instruction = gimple_call_internal_p(call) || work.vectorizable ||
                           is_inexpensive_builtin(gimple_call_fndecl(call));
  work.in_lanes = lane_function(call) != IFN_LAST;
  work.may_trap = flag_trapping_math;
  work.slots = instruction ? 1 : call_slots;
  work.latency = instruction ? operation_cycles(MULT, type) : call_slots;
  const combined_fn function = gimple_call_combined_fn(call);
  if (function == CFN_SQRT || function == CFN_BUILT_IN_SQRT || function == CFN_BUILT_IN_SQRTF)
    add_division(work, SQRT, type);
  return work;
}

Work work_of_access(const gimple *stmt) {
  tree reference = gimple_vdef(stmt) ? gimple_assign_lhs(stmt) : gimple_assign_rhs1(stmt);
  Work work = idle_work(TREE_TYPE(reference));
  work.bytes = work.widest = std::max<unsigned>(1, int_size_in_bytes(TREE_TYPE(reference)));
  work.slots = 1;
  work.latency = load_latency;
  work.vectorizable &= !contains_bitfld_component_ref_p(reference);
  work.in_lanes &= work.vectorizable;
  work.maskable = has_masked_access(TREE_TYPE(reference), !gimple_vdef(stmt));
  return work;
}

// Whether NAME only goes to form addresses, where an addressing mode will absorb it.
bool only_addresses(tree name, unsigned depth) {
  imm_use_iterator iterator;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, iterator, name) {
    const gimple *user = USE_STMT(use);
    if (is_gimple_debug(user))
      continue;
    if (!is_gimple_assign(user))
      return false;
    const tree_code code = gimple_assign_rhs_code(user);
    if (gimple_vuse(user) ? gimple_assign_rhs1(user) == name
                          : depth == 0 || (code != POINTER_PLUS_EXPR && code != MULT_EXPR) ||
                                !only_addresses(gimple_assign_lhs(user), depth - 1))
      return false;
  }
  return true;
}

// Whether VALUE is an integer of at most 16 bits that has been widened.
bool is_short(tree value) {
  constexpr unsigned short_bits = 16;
  const gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return definition && gimple_assign_cast_p(definition) &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_rhs1(definition))) &&
         (TYPE_PRECISION(TREE_TYPE(gimple_assign_rhs1(definition))) <= short_bits ||
          is_short(gimple_assign_rhs1(definition)));
}

// VALUES is the mode of a vector, or of a float if there are none.
void count_registers(Machine &machine, machine_mode values) {
  // Where only some registers can hold an address, as on a Cortex-M0, only those can compute.
  const reg_class bases = base_reg_class(QImode, ADDR_SPACE_GENERIC, MEM, SCRATCH);
  machine.address_registers = machine.value_registers = 0;
  for (unsigned i = 0; i < FIRST_PSEUDO_REGISTER; i++) {
    if (fixed_regs[i])
      continue;
    if (TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], i))
      machine.address_registers += TEST_HARD_REG_BIT(reg_class_contents[bases], i);
    else if (targetm.hard_regno_mode_ok(i, values))
      machine.value_registers++;
  }
}

} // namespace

Machine current_machine() {
  Machine machine;
  tree vector = vector_type_for(unsigned_type_node);
  if (vector && !vectorizer_turned_off())
    machine.vector_bytes = estimated_poly_value(GET_MODE_SIZE(TYPE_MODE(vector)));
  else if (imagines_vectors())
    machine.vector_bytes = imagined_vector_bytes;
  machine.lane_bytes = lane_bytes();
  machine.interleaves_lanes = interleaves_lanes();
  machine.word_bytes = UNITS_PER_WORD;
  machine.is_small = is_microcontroller();
  machine.stock_vectorizes =
      flag_tree_loop_vectorize && flag_vect_cost_model != VECT_COST_MODEL_VERY_CHEAP;
  machine.stock_vectorizes_cheaply = flag_tree_loop_vectorize;
  machine.cheap_includes_remainders = cheapest_vectorizer_takes_remainders;
  machine.stock_distributes = machine.stock_vectorizes && flag_tree_loop_distribution;
  machine.stock_calls_library = flag_tree_loop_distribute_patterns;
  machine.stock_pairs_neighbours = flag_tree_slp_vectorize && vector;
  machine.stock_interchanges = flag_loop_interchange;
  machine.most_alias_checks = param_vect_max_version_for_alias_checks;
  machine.issue_width = targetm.sched.issue_rate ? std::max(1, targetm.sched.issue_rate()) : 1;
  if (vector) {
    const auto ratio = [&](vect_cost_for_stmt wide, vect_cost_for_stmt narrow) {
      return std::max(1.0, static_cast<double>(builtin_vectorization_cost(wide, vector, -1)) /
                               std::max(1, builtin_vectorization_cost(narrow, NULL_TREE, 0)));
    };
    machine.vector_load = ratio(unaligned_load, scalar_load);
    machine.vector_store = ratio(unaligned_store, scalar_store);
    machine.masks_are_vectors =
        GET_MODE_CLASS(TYPE_MODE(truth_type_for(vector))) == MODE_VECTOR_INT;
  }
  count_registers(machine, vector ? TYPE_MODE(vector) : TYPE_MODE(float_type_node));
  machine.prefetches =
      !machine.is_small && targetm.have_prefetch() && builtin_decl_explicit_p(BUILT_IN_PREFETCH);
  machine.line_bytes = std::max(16, param_l1_cache_line_size);
  machine.level1_bytes = param_l1_cache_size * 1024UL;
  machine.level2_bytes = param_l2_cache_size * 1024UL;
  return machine;
}

Work idle_work(tree type) {
  Work work;
  work.bytes = work.widest = bytes_of(type);
  work.vectorizable = imagines_vectors() || vector_type_for(type);
  work.is_truth = is_truth(type);
  work.is_floating = FLOAT_TYPE_P(type) && !is_soft_float(type);
  work.in_lanes = lane_vector(type);
  return work;
}

Work work_of(tree_code code, tree type, tree operand) {
  Work work = idle_work(type);
  work.widest = std::max(work.bytes, bytes_of(operand));
  work.slots = 1;
  work.lane_factor = work.gcc_factor = vector_instructions(code, type, operand);
  work.latency = operation_cycles(PLUS, FLOAT_TYPE_P(operand) ? operand : type);
  work.reduction = reduction_class(code, type);
  work.is_float_sum = (code == PLUS_EXPR || code == MINUS_EXPR) && !work.reduction;
  work.vectorizable = imagines_vectors() || has_vector_operation(code, type, operand, false, false);
  work.in_lanes =
      has_lane_operation(code, type, code == COND_EXPR ? boolean_type_node : operand, false);
  work.may_trap =
      flag_trapping_math && code != COND_EXPR && (FLOAT_TYPE_P(type) || FLOAT_TYPE_P(operand));
  // Helium has no way to change the width of integers that GCC 12 knows of.
  if (CONVERT_EXPR_CODE_P(code) && lane_vector(type) && lane_vector(operand) && !imagines_vectors())
    work.vectorizable &= work.in_lanes && (work.bytes == bytes_of(operand) || !interleaves_lanes());
  if (code == MULT_EXPR) {
    work.latency = operation_cycles(MULT, type);
    work.contractible = may_fuse_multiply_add(type);
  } else if (code == RDIV_EXPR || code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) {
    add_division(work, DIV, type);
  } else if (code == SSA_NAME || code == PAREN_EXPR ||
             (CONVERT_EXPR_CODE_P(code) && tree_nop_conversion_p(type, operand))) {
    work.slots = work.latency = 0;
    work.reduction = Work::copy;
  }
  // A product of two words is made in halves. A sum also needs its carry.
  if (TREE_CODE_CLASS(code) == tcc_binary && INTEGRAL_TYPE_P(type) && is_microcontroller() &&
      TYPE_PRECISION(type) > BITS_PER_WORD)
    work.slots = code == MULT_EXPR ? 2 : operation_cycles(PLUS, type);
  if (calls_library(code, type, operand) && !imagines_vectors()) {
    work.slots = work.latency = call_slots;
    work.busy = 0;
  }
  return work;
}

Work work_of(gimple *stmt) {
  if (const auto *call = dyn_cast<gcall *>(stmt))
    return work_of_call(call);
  if (gimple_vuse(stmt))
    return work_of_access(stmt);
  const tree_code code = gimple_assign_rhs_code(stmt);
  tree result = gimple_assign_lhs(stmt);
  tree operand = TREE_TYPE(gimple_assign_rhs1(stmt));
  Work work = work_of(code, TREE_TYPE(result), operand);
  tree second = gimple_num_ops(stmt) > 2 ? gimple_assign_rhs2(stmt) : NULL_TREE;
  const bool literal = second && TREE_CODE(second) == INTEGER_CST;
  class loop *loop = gimple_bb(stmt)->loop_father;
  const bool is_fixed = second && (!loop_outer(loop) || expr_invariant_in_loop_p(loop, second));
  if (second && !imagines_vectors())
    work.vectorizable = has_vector_operation(code, TREE_TYPE(result), operand, is_fixed, literal);
  tree first = gimple_assign_rhs1(stmt);
  if (code == VIEW_CONVERT_EXPR)
    work.in_lanes =
        has_lane_operation(code, TREE_TYPE(result), TREE_TYPE(TREE_OPERAND(first, 0)), false);
  else if (second)
    work.in_lanes = has_lane_operation(code, TREE_TYPE(result), operand, is_fixed);
  if (code == MULT_EXPR && literal && integer_pow2p(second))
    work.lane_factor = work.gcc_factor = 1;
  // GCC multiplies by a constant with shifts and sums, and halves of words by halves.
  if (code == MULT_EXPR && (literal || (work.bytes <= 4 && is_short(first) && is_short(second))))
    work.gcc_factor = std::min(work.gcc_factor, 2.0);
  if (literal && work.busy > 0) {
    // A multiplication by the reciprocal, a shift and a correction.
    work.slots = integer_pow2p(second) ? 2 : 4;
    work.latency = work.slots + 1;
    work.busy = 0;
  }
  if ((code == POINTER_PLUS_EXPR || CONVERT_EXPR_CODE_P(code) ||
       (code == MULT_EXPR && literal && integer_pow2p(second))) &&
      only_addresses(result, 2)) {
    work.slots = work.latency = 0;
    work.vectorizable = true;
  }
  // If-conversion will not run what could trap for lanes that the original skips.
  work.maskable = !gimple_could_trap_p(stmt);
  return work;
}

} // namespace cleave
