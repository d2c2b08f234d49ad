#include "gcc/gcc.h"

#include "analysis/facts/names.h"

namespace cleave::facts {
namespace {

constexpr unsigned widest_precision = 128;
constexpr unsigned most_operations = 32;
constexpr unsigned most_leaves = 8;

unsigned precision_of(const_tree value) { return TYPE_PRECISION(TREE_TYPE(value)); }

// Whether ASSIGN computes something that the encoder knows, given operands that it can read.
bool is_understood(const gassign *assign) {
  tree result = gimple_assign_lhs(assign);
  tree first = gimple_assign_rhs1(assign);
  const tree_code code = gimple_assign_rhs_code(assign);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return TYPE_UNSIGNED(TREE_TYPE(result)) ||
           (precision_of(result) > 1 && TREE_CODE(TREE_TYPE(result)) != BOOLEAN_TYPE);
  switch (code) {
  CASE_CONVERT:
    // How a pointer is extended is up to the target.
    return precision_of(result) <= precision_of(first) ||
           (!POINTER_TYPE_P(TREE_TYPE(result)) && !POINTER_TYPE_P(TREE_TYPE(first)));
  case POINTER_PLUS_EXPR:
  case POINTER_DIFF_EXPR:
    return precision_of(result) == precision_of(gimple_assign_rhs2(assign));
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    if (tree count = gimple_assign_rhs2(assign); TREE_CODE(count) == INTEGER_CST)
      return wi::ltu_p(wi::to_widest(count), precision_of(result));
    return code == RSHIFT_EXPR;
  case EXACT_DIV_EXPR:
    return TREE_CODE(gimple_assign_rhs2(assign)) == INTEGER_CST &&
           tree_int_cst_sgn(gimple_assign_rhs2(assign)) > 0;
  case SSA_NAME:
  case INTEGER_CST:
  case ADDR_EXPR:
  case PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
  case NEGATE_EXPR:
  case ABS_EXPR:
  case ABSU_EXPR:
  case MIN_EXPR:
  case MAX_EXPR:
  case TRUNC_DIV_EXPR:
  case TRUNC_MOD_EXPR:
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
  case BIT_NOT_EXPR:
  case COND_EXPR:
    return true;
  default:
    return false;
  }
}

// The operands of NAME's definition. Empty if the definition is not to be looked through.
std::vector<tree> operands_of(tree name) {
  const gassign *assign = assignment_of(name);
  if (!assign || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
    return {};
  std::vector<tree> operands;
  if (const gcall *call = overflow_call_of(assign))
    operands = {gimple_call_arg(call, 0), gimple_call_arg(call, 1)};
  else if (!gimple_vuse(assign) &&
           get_gimple_rhs_class(gimple_assign_rhs_code(assign)) != GIMPLE_INVALID_RHS)
    for (unsigned i = 1; i < gimple_num_ops(assign); ++i) {
      tree operand = gimple_op(assign, i);
      // Before GCC 13 a COND_EXPR may hold its comparison.
      if (COMPARISON_CLASS_P(operand))
        operands.insert(operands.end(), {TREE_OPERAND(operand, 0), TREE_OPERAND(operand, 1)});
      else
        operands.push_back(operand);
    }
  if (!std::all_of(operands.begin(), operands.end(), is_tracked) ||
      !(overflow_call_of(assign) || is_understood(assign)))
    return {};
  return operands;
}

// The SSA name that VALUE is, or is a constant offset from. Null if there is none.
tree name_in(tree value) {
  Integer offset;
  if (TREE_CODE(value) == ADDR_EXPR)
    value = address_base(value, offset);
  return value && TREE_CODE(value) == SSA_NAME ? value : NULL_TREE;
}

} // namespace

bool is_tracked(const_tree value) {
  const_tree type = TREE_TYPE(value);
  if ((!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type)) || TYPE_PRECISION(type) > widest_precision)
    return false;
  const tree_code code = TREE_CODE(value);
  return code == SSA_NAME || code == INTEGER_CST || code == ADDR_EXPR;
}

bool is_undefined(const_tree name) {
  return SSA_NAME_IS_DEFAULT_DEF(name) &&
         (!SSA_NAME_VAR(name) || TREE_CODE(SSA_NAME_VAR(name)) != PARM_DECL);
}

Range range_of_type(const_tree type) {
  const Integer half = Integer::power_of_two(TYPE_PRECISION(type) - 1);
  return TYPE_UNSIGNED(type) ? Range{0, half + half - 1} : Range{-half, half - 1};
}

bool is_logic(const_tree value) {
  return precision_of(value) == 1 && TYPE_UNSIGNED(TREE_TYPE(value));
}

gassign *assignment_of(const_tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

gphi *phi_of(const_tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

gcall *overflow_call_of(const gassign *assign) {
  const tree_code code = gimple_assign_rhs_code(assign);
  if (code != REALPART_EXPR && code != IMAGPART_EXPR)
    return nullptr;
  tree pair = TREE_OPERAND(gimple_assign_rhs1(assign), 0);
  if (TREE_CODE(pair) != SSA_NAME)
    return nullptr;
  gimple *call = SSA_NAME_DEF_STMT(pair);
  for (const internal_fn checked : {IFN_ADD_OVERFLOW, IFN_SUB_OVERFLOW, IFN_MUL_OVERFLOW})
    if (gimple_call_internal_p(call, checked) && precision_of(gimple_assign_lhs(assign)) > 1)
      return as_a<gcall *>(call);
  return nullptr;
}

tree address_base(tree address, Integer &offset) {
  poly_int64 bytes;
  HOST_WIDE_INT fixed_bytes = 0;
  tree base = get_addr_base_and_unit_offset(TREE_OPERAND(address, 0), &bytes);
  if (!base || !bytes.is_constant(&fixed_bytes))
    return NULL_TREE;
  offset = fixed_bytes;
  if (VAR_P(base) || TREE_CODE(base) == PARM_DECL)
    return base;
  if (TREE_CODE(base) != MEM_REF || TREE_CODE(TREE_OPERAND(base, 0)) != SSA_NAME ||
      TREE_CODE(TREE_OPERAND(base, 1)) != INTEGER_CST)
    return NULL_TREE;
  offset += signed_integer_of(TREE_OPERAND(base, 1));
  return TREE_OPERAND(base, 0);
}

void Leaves::insert(unsigned version) {
  if (size_ < versions_.size() && !contains(version))
    versions_[size_++] = version;
}

void Leaves::insert(const Leaves &other) {
  for (const unsigned version : other)
    insert(version);
}

bool Leaves::intersects(const Leaves &other) const {
  return std::find_first_of(begin(), end(), other.begin(), other.end()) != end();
}

void Expression::include(const Expression &operand) {
  repeats_a_leaf |= operand.repeats_a_leaf || leaves.intersects(operand.leaves);
  leaves.insert(operand.leaves);
  operations += operand.operations;
}

const Expression *Names::find(const_tree name) const {
  const unsigned version = SSA_NAME_VERSION(name);
  return version < slots_.size() && slots_[version] ? &expressions_[slots_[version] - 1] : nullptr;
}

// Chains of definitions can be as long as the function, so this does not recurse.
void Names::analyse(tree root) {
  slots_.resize(num_ssa_names);
  std::vector<tree> stack{root};
  while (!stack.empty()) {
    tree name = stack.back();
    const std::size_t depth = stack.size();
    const std::vector<tree> operands = operands_of(name);
    Expression expression;
    expression.operations = 1;
    for (tree operand : operands)
      if (tree inner = name_in(operand)) {
        if (const Expression *known = find(inner))
          expression.include(*known);
        else
          stack.push_back(inner);
      }
    if (stack.size() > depth)
      continue;
    stack.pop_back();
    if (operands.empty() || expression.operations > most_operations ||
        expression.leaves.size() > most_leaves) {
      expression = {};
      expression.leaves.insert(SSA_NAME_VERSION(name));
    }
    expressions_.push_back(expression);
    slots_[SSA_NAME_VERSION(name)] = expressions_.size();
  }
}

Expression Names::expression_of(tree value) {
  tree name = name_in(value);
  if (!name)
    return {};
  if (!find(name))
    analyse(name);
  return *find(name);
}

gassign *Names::definition_of(tree value) {
  gassign *assign = assignment_of(value);
  return assign && expression_of(value).operations > 0 ? assign : nullptr;
}

} // namespace cleave::facts
