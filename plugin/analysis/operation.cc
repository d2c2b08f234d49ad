#include "gcc/gcc.h"

#include "analysis/operation.h"

#include "gcc/integers.h"

namespace cleave {
namespace {

using Kind = Operation::Kind;
using Overflow = Operation::Overflow;
using Result = std::optional<Operation>;

constexpr unsigned widest_precision = 128;

bool is_constant(const_tree value) { return TREE_CODE(value) == INTEGER_CST; }
unsigned precision_of(const_tree value) { return TYPE_PRECISION(TREE_TYPE(value)); }

Overflow overflow_in(const_tree type) {
  if (TYPE_OVERFLOW_UNDEFINED(type))
    return Overflow::Undefined;
  return INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_TRAPS(type) ? Overflow::Checked : Overflow::Wraps;
}

Operation make(Kind kind, tree type, Overflow overflow, const std::array<tree, 4> &operands) {
  Operation operation;
  operation.kind = kind;
  operation.type = type;
  operation.overflow = overflow;
  operation.operands = operands;
  return operation;
}

// FACTOR * VALUE + CONSTANT.
Operation scaled(tree type, Overflow overflow, tree value, Integer factor, Integer constant = 0) {
  Operation sum = make(Kind::Sum, type, overflow, {value});
  sum.factors[0] = std::move(factor);
  sum.constant = std::move(constant);
  return sum;
}

// A + B, A - B or A * B. VALUE_OF reads a constant addend or factor.
Operation arithmetic(tree_code code, tree type, Overflow overflow, tree a, tree b,
                     Integer (*value_of)(const_tree)) {
  const int sign = code == MINUS_EXPR ? -1 : 1;
  if (code != MINUS_EXPR && is_constant(a))
    std::swap(a, b);
  if (code == MULT_EXPR)
    return is_constant(b) ? scaled(type, overflow, a, value_of(b))
                          : make(Kind::Product, type, overflow, {a, b});
  if (is_constant(b))
    return scaled(type, overflow, a, 1, value_of(b) * sign);
  if (is_constant(a))
    return scaled(type, overflow, b, sign, integer_of(a));
  Operation sum = make(Kind::Sum, type, overflow, {a, b});
  sum.factors = {1, sign};
  return sum;
}

Result conversion(tree type, tree operand) {
  const_tree from = TREE_TYPE(operand);
  const bool widens = TYPE_PRECISION(type) > TYPE_PRECISION(from);
  // How a pointer is extended is up to the target.
  if (widens && (POINTER_TYPE_P(type) || POINTER_TYPE_P(from)))
    return std::nullopt;
  const bool fits = widens ? TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(type)
                           : TYPE_PRECISION(type) == TYPE_PRECISION(from) &&
                                 TYPE_SIGN(type) == TYPE_SIGN(from) &&
                                 POINTER_TYPE_P(type) == POINTER_TYPE_P(from);
  return make(Kind::Convert, type, fits ? Overflow::Impossible : Overflow::Wraps, {operand});
}

Result shift(tree_code code, tree type, tree value, tree count) {
  if (is_constant(count) ? !wi::ltu_p(wi::to_widest(count), TYPE_PRECISION(type))
                         : code == LSHIFT_EXPR)
    return std::nullopt;
  if (code == RSHIFT_EXPR)
    return make(Kind::ShiftRight, type, Overflow::Impossible, {value, count});
  // GCC lets even a signed shift wrap.
  return scaled(type, Overflow::Wraps, value, Integer::power_of_two(TREE_INT_CST_LOW(count)));
}

Result with_comparison(Operation operation, tree_code code) {
  operation.comparison = code;
  const bool is_of_integers = code == LT_EXPR || code == LE_EXPR || code == GT_EXPR ||
                              code == GE_EXPR || code == EQ_EXPR || code == NE_EXPR;
  return is_of_integers ? Result(std::move(operation)) : std::nullopt;
}

Result selection(tree type, tree condition, tree if_true, tree if_false) {
  // Before GCC 13 a COND_EXPR may hold its comparison.
  const bool is_embedded = COMPARISON_CLASS_P(condition);
  tree lhs = is_embedded ? TREE_OPERAND(condition, 0) : condition;
  tree rhs = is_embedded ? TREE_OPERAND(condition, 1) : build_zero_cst(TREE_TYPE(condition));
  if (!is_readable(lhs) || !is_readable(rhs))
    return std::nullopt;
  return with_comparison(
      make(Kind::Select, type, Overflow::Impossible, {lhs, rhs, if_true, if_false}),
      is_embedded ? TREE_CODE(condition) : NE_EXPR);
}

// CODE applied to A, B and C, of which the last two may be null.
Result operation_of(tree_code code, tree type, tree a, tree b, tree c) {
  for (tree operand : {a, b, c})
    if (operand && !is_readable(operand))
      return std::nullopt;
  const auto plain = [&](Kind kind, Overflow overflow = Overflow::Impossible) -> Result {
    return make(kind, type, overflow, {a, b});
  };
  if (TREE_CODE_CLASS(code) == tcc_comparison) {
    // In a signed boolean, true is -1.
    const bool holds_one =
        TYPE_UNSIGNED(type) || (TYPE_PRECISION(type) > 1 && TREE_CODE(type) != BOOLEAN_TYPE);
    return holds_one ? with_comparison(*plain(Kind::Compare), code) : std::nullopt;
  }
  const Overflow overflow = overflow_in(type);
  switch (code) {
  case SSA_NAME:
  case INTEGER_CST:
  case ADDR_EXPR:
    return plain(Kind::Copy);
  CASE_CONVERT:
    return conversion(type, a);
  case PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
    return arithmetic(code, type, overflow, a, b, signed_integer_of);
  case WIDEN_MULT_EXPR:
    return arithmetic(MULT_EXPR, type, Overflow::Wraps, a, b, integer_of);
  case NEGATE_EXPR:
    return scaled(type, overflow, a, -1);
  case BIT_NOT_EXPR:
    return scaled(type, Overflow::Impossible, a, -1,
                  TYPE_UNSIGNED(type) ? Integer::power_of_two(TYPE_PRECISION(type)) - 1 : -1);
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    return shift(code, type, a, b);
  case POINTER_PLUS_EXPR:
    return precision_of(a) == precision_of(b) ? plain(Kind::Offset, overflow) : std::nullopt;
  case POINTER_DIFF_EXPR:
    if (precision_of(a) != TYPE_PRECISION(type))
      return std::nullopt;
    return plain(Kind::Distance,
                 overflow == Overflow::Undefined ? overflow_in(TREE_TYPE(a)) : Overflow::Wraps);
  case TRUNC_DIV_EXPR: // The minimum of a type divided by -1 does not fit, but nothing checks it.
    return plain(Kind::Quotient, overflow == Overflow::Checked ? Overflow::Wraps : overflow);
  case EXACT_DIV_EXPR:
    return is_constant(b) && tree_int_cst_sgn(b) > 0 ? plain(Kind::ExactQuotient) : std::nullopt;
  case TRUNC_MOD_EXPR:
    return plain(Kind::Remainder);
  case BIT_AND_EXPR:
    return plain(Kind::And);
  case BIT_IOR_EXPR:
    return plain(Kind::Or);
  case BIT_XOR_EXPR:
    return plain(Kind::Xor);
  case ABS_EXPR:
    return plain(Kind::Absolute, overflow);
  case ABSU_EXPR:
    return plain(Kind::Absolute, Overflow::Wraps);
  case MIN_EXPR:
    return plain(Kind::Minimum);
  case MAX_EXPR:
    return plain(Kind::Maximum);
  case COND_EXPR:
    return selection(type, a, b, c);
  default:
    return std::nullopt;
  }
}

// The arithmetic of CALL in TYPE, if it is one of the internal functions ADD, SUBTRACT and
// MULTIPLY.
Result call_arithmetic(const gcall *call, tree type, Overflow overflow, internal_fn add,
                       internal_fn subtract, internal_fn multiply) {
  const internal_fn called = gimple_call_internal_fn(call);
  if (called != add && called != subtract && called != multiply)
    return std::nullopt;
  tree a = gimple_call_arg(call, 0);
  tree b = gimple_call_arg(call, 1);
  if (!is_readable(a) || !is_readable(b) || TYPE_PRECISION(type) == 1)
    return std::nullopt;
  const tree_code code = called == add ? PLUS_EXPR : called == subtract ? MINUS_EXPR : MULT_EXPR;
  return arithmetic(code, type, overflow, a, b, integer_of);
}

// PART takes the result or the flag from a complex number, if that holds the two.
Result part_of_checked(tree part) {
  tree pair = TREE_OPERAND(part, 0);
  const gcall *call =
      TREE_CODE(pair) == SSA_NAME ? dyn_cast<gcall *>(SSA_NAME_DEF_STMT(pair)) : nullptr;
  Result operation = call ? read_checked(call) : std::nullopt;
  if (!operation || TREE_CODE(part) == REALPART_EXPR)
    return operation;
  Operation flag =
      make(Kind::Overflows, TREE_TYPE(part), Overflow::Impossible, operation->operands);
  flag.call = call;
  return flag;
}

Result definition_of(tree name) {
  const gimple *statement = SSA_NAME_DEF_STMT(name);
  tree type = TREE_TYPE(name);
  if (const gcall *call = dyn_cast<const gcall *>(statement); call && gimple_call_internal_p(call))
    return call_arithmetic(call, type, Overflow::Checked, IFN_UBSAN_CHECK_ADD, IFN_UBSAN_CHECK_SUB,
                           IFN_UBSAN_CHECK_MUL);
  if (!is_gimple_assign(statement) || gimple_vuse(statement))
    return std::nullopt;
  const tree_code code = gimple_assign_rhs_code(statement);
  if (code == REALPART_EXPR || code == IMAGPART_EXPR)
    return part_of_checked(gimple_assign_rhs1(statement));
  return operation_of(code, type, gimple_assign_rhs1(statement), gimple_assign_rhs2(statement),
                      gimple_assign_rhs3(statement));
}

bool is_on_abnormal_edge(const_tree value) {
  return TREE_CODE(value) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value);
}

} // namespace

std::optional<Integer> Operation::constant_added() const {
  if (kind == Kind::Copy || kind == Kind::Convert)
    return 0;
  if (kind == Kind::Sum && !second() && factors[0] == 1)
    return constant;
  if (kind == Kind::Offset && is_constant(second()))
    return signed_integer_of(second());
  return std::nullopt;
}

bool is_readable(const_tree value) {
  const_tree type = TREE_TYPE(value);
  if (POINTER_TYPE_P(type))
    return ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type)));
  return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= widest_precision &&
         TREE_CODE(value) != POLY_INT_CST;
}

std::optional<Operation> read_operation(tree value) {
  if (!is_readable(value) || is_on_abnormal_edge(value))
    return std::nullopt;
  Result operation;
  if (TREE_CODE(value) == SSA_NAME)
    operation = definition_of(value);
  else if (UNARY_CLASS_P(value) || BINARY_CLASS_P(value) || COMPARISON_CLASS_P(value))
    operation = operation_of(TREE_CODE(value), TREE_TYPE(value), TREE_OPERAND(value, 0),
                             UNARY_CLASS_P(value) ? NULL_TREE : TREE_OPERAND(value, 1), NULL_TREE);
  if (operation && std::any_of(operation->begin(), operation->end(), is_on_abnormal_edge))
    return std::nullopt;
  return operation;
}

std::optional<Operation> read_checked(const gcall *call) {
  tree pair = gimple_call_lhs(call);
  if (!gimple_call_internal_p(call) || !pair || TREE_CODE(TREE_TYPE(pair)) != COMPLEX_TYPE)
    return std::nullopt;
  return call_arithmetic(call, TREE_TYPE(TREE_TYPE(pair)), Overflow::Wraps, IFN_ADD_OVERFLOW,
                         IFN_SUB_OVERFLOW, IFN_MUL_OVERFLOW);
}

} // namespace cleave
