#include "gcc/gcc.h"

#include "analysis/facts/encoder.h"

#include "gcc/blocks.h"

namespace cleave::facts {
namespace {

constexpr unsigned most_case_labels = 16;
// Every variable needs bounds. No loop goes round 2^96 times.
constexpr unsigned trip_count_bits = 96;

} // namespace

void Encoder::roll_back(const Mark &mark) {
  problem_.roll_back(mark.problem);
  truncate(values_, mark.values);
  truncate(leaves_, mark.leaves);
}

const Encoder::Encoded *Encoder::find(const void *key) const {
  for (const auto &[known, encoded] : values_)
    if (known == key)
      return &encoded;
  return nullptr;
}

Encoder::Encoded Encoder::remember(const void *key, Encoded encoded) {
  values_.emplace_back(key, encoded);
  return encoded;
}

Value Encoder::wrapped(const Value &value, const_tree type) {
  const Range range = range_of_type(type);
  return problem_.divide(value, range.high - range.low + 1, range.low).remainder;
}

Value Encoder::exact(tree value) {
  Encoded encoded = encode(value);
  return encoded.is_exact ? std::move(encoded.value) : wrapped(encoded.value, TREE_TYPE(value));
}

// Something congruent to VALUE. Constants are read as signed, so that u + 0xffffffff is u - 1.
Value Encoder::modular(tree value) {
  if (TREE_CODE(value) == INTEGER_CST)
    return Value::constant(signed_integer_of(value));
  return encode(value).value;
}

Value Encoder::indicator(const Formula &condition) {
  return problem_.select(condition, Value::constant(1), Value::constant(0));
}

Value Encoder::trips(basic_block header) {
  if (const Encoded *known = find(header))
    return known->value;
  const Range range{0, Integer::power_of_two(trip_count_bits)};
  return remember(header, {problem_.add_variable(range), true}).value;
}

Encoder::Encoded Encoder::encode(tree value) {
  if (TREE_CODE(value) == INTEGER_CST)
    return {Value::constant(integer_of(value)), true};
  if (TREE_CODE(value) == ADDR_EXPR)
    return encode_address(value);
  if (is_undefined(value) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
    return {problem_.add_variable(range_of_type(TREE_TYPE(value))), true};
  if (const Encoded *known = find(value))
    return *known;
  const gassign *definition = names_.definition_of(value);
  return remember(value, definition ? encode_definition(definition) : encode_leaf(value));
}

Encoder::Encoded Encoder::encode_leaf(tree name) {
  leaves_.push_back(SSA_NAME_VERSION(name));
  const_tree type = TREE_TYPE(name);
  Range range = range_of_type(type);
  if (POINTER_TYPE_P(type)) {
    // Programs step back from a null member to its container and forward again. A PHI that could
    // not hold the negative address between would rule the null pointer out.
    if (phi_of(name) && !TYPE_OVERFLOW_WRAPS(type))
      range.low = -range.high;
    return {problem_.add_variable(range), true};
  }
  // GCC's ranges assume that a pending __builtin_constant_p is false.
  if (gimple_call_builtin_p(SSA_NAME_DEF_STMT(name), BUILT_IN_CONSTANT_P))
    return {problem_.add_variable({0, 1}), true};
  if (const auto bounds = recorded_bounds(name))
    range = {integer_of(bounds->first, TYPE_SIGN(type)),
             integer_of(bounds->second, TYPE_SIGN(type))};
  const Integer unit = Integer::power_of_two(wi::ctz(get_nonzero_bits(name)));
  const Range units{ceil_div(range.low, unit), floor_div(range.high, unit)};
  if (units.low > units.high)
    return {problem_.add_variable(range), true};
  return {problem_.add_variable(units) * unit, true};
}

Encoder::Encoded Encoder::encode_address(tree address) {
  const Range anywhere = range_of_type(TREE_TYPE(address));
  const bool is_exact = !TYPE_OVERFLOW_WRAPS(TREE_TYPE(address));
  Integer offset;
  tree base = address_base(address, offset);
  if (!base)
    return {problem_.add_variable(anywhere), true};
  if (TREE_CODE(base) == SSA_NAME)
    return {exact(base) + offset, is_exact};
  if (!find(base))
    remember(base, {problem_.add_variable(anywhere), true});
  return {find(base)->value + offset, is_exact};
}

Encoder::Encoded Encoder::encode_definition(const gassign *assign) {
  if (const gcall *call = overflow_call_of(assign))
    return encode_checked(assign, call);
  const tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign);
  tree second = gimple_assign_rhs2(assign);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return {indicator(compare(code, first, second)), true};
  switch (code) {
  case SSA_NAME:
  case INTEGER_CST:
  case ADDR_EXPR:
    return encode(first);
  CASE_CONVERT:
    return encode_conversion(assign);
  case TRUNC_DIV_EXPR:
  case TRUNC_MOD_EXPR:
  case EXACT_DIV_EXPR:
    return encode_division(assign);
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
    return encode_bitwise(assign);
  case BIT_NOT_EXPR: {
    const Encoded operand = encode(first);
    const Range range = range_of_type(TREE_TYPE(first));
    return {operand.value * -1 + (range.low + range.high), operand.is_exact};
  }
  case LSHIFT_EXPR: // GCC lets even a signed shift wrap.
    return {modular(first) * Integer::power_of_two(TREE_INT_CST_LOW(second)), false};
  case RSHIFT_EXPR:
    return {shift_right(exact(first), second), true};
  case MIN_EXPR:
  case MAX_EXPR: {
    const int sign = code == MIN_EXPR ? 1 : -1;
    const Value a = exact(first);
    return {problem_.minimum(a * sign, exact(second) * sign) * sign, true};
  }
  case ABS_EXPR:
  case ABSU_EXPR: {
    const Value a = exact(first);
    return {problem_.minimum(a, a * -1) * -1,
            TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(first)) && code == ABS_EXPR};
  }
  case COND_EXPR: {
    const Formula condition =
        COMPARISON_CLASS_P(first)
            ? compare(TREE_CODE(first), TREE_OPERAND(first, 0), TREE_OPERAND(first, 1))
            : nonzero(first);
    const Value if_true = exact(second);
    return {problem_.select(condition, if_true, exact(gimple_assign_rhs3(assign))), true};
  }
  default:
    return encode_ring_operation(assign);
  }
}

// Sums, differences, products and negations, which commute with wrapping.
Encoder::Encoded Encoder::encode_ring_operation(const gassign *assign) {
  const tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign);
  tree second = gimple_assign_rhs2(assign);
  const bool is_exact = TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(gimple_assign_lhs(assign))) &&
                        TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(first));
  const auto read = [&](tree operand) { return is_exact ? exact(operand) : modular(operand); };
  const Value a = read(first);
  switch (code) {
  case NEGATE_EXPR:
    return {a * -1, is_exact};
  case PLUS_EXPR:
    return {a + read(second), is_exact};
  case POINTER_PLUS_EXPR: // The offset has an unsigned type but a signed meaning.
    return {a + wrapped(modular(second), signed_type_for(TREE_TYPE(second))), is_exact};
  case MINUS_EXPR:
  case POINTER_DIFF_EXPR:
    return {a - read(second), is_exact};
  case MULT_EXPR: {
    if (TREE_CODE(second) == INTEGER_CST)
      return {problem_.multiply(a, read(second)), is_exact};
    // What is known of a product comes from the order of its factors' real values.
    const Value factor = exact(first);
    return {problem_.multiply(factor, exact(second)), is_exact};
  }
  default:
    gcc_unreachable();
  }
}

Encoder::Encoded Encoder::encode_conversion(const gassign *assign) {
  tree operand = gimple_assign_rhs1(assign);
  const_tree from = TREE_TYPE(operand);
  const_tree to = TREE_TYPE(gimple_assign_lhs(assign));
  if (TYPE_PRECISION(to) > TYPE_PRECISION(from))
    return {exact(operand), TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(to)};
  if (TYPE_PRECISION(to) == TYPE_PRECISION(from) && TYPE_SIGN(to) == TYPE_SIGN(from) &&
      POINTER_TYPE_P(to) == POINTER_TYPE_P(from))
    return encode(operand);
  return {modular(operand), false};
}

// Unlike a sum, a division can trap, so GCC runs it only where the program does. That makes it
// safe to learn from: the divisor is not zero, and an exact division leaves nothing over.
Encoder::Encoded Encoder::encode_division(const gassign *assign) {
  const tree_code code = gimple_assign_rhs_code(assign);
  const Value dividend = exact(gimple_assign_rhs1(assign));
  const Value divisor = exact(gimple_assign_rhs2(assign));
  const Value zero = Value::constant(0);
  if (code == EXACT_DIV_EXPR) {
    const Division division = problem_.divide(dividend, divisor.form.constant());
    problem_.require(Formula::zero(division.remainder.form));
    return {division.quotient, true};
  }
  if (!divisor.form.is_constant())
    problem_.require(!equal(divisor, zero));
  const Division division = problem_.divide_truncating(dividend, divisor);
  if (code == TRUNC_MOD_EXPR)
    return {division.remainder, true};
  // The minimum of a type divided by -1 does not fit.
  return {division.quotient,
          divisor.range.low >= 0 || TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(gimple_assign_lhs(assign)))};
}

// a | b is a + b - (a & b), and a ^ b is a + b - 2*(a & b). With a constant, these and a & b are
// right modulo 2^precision even if a is no more than that.
Encoder::Encoded Encoder::encode_bitwise(const gassign *assign) {
  tree first = gimple_assign_rhs1(assign);
  tree second = gimple_assign_rhs2(assign);
  const bool with_constant = TREE_CODE(second) == INTEGER_CST;
  const Value a = with_constant ? modular(first) : exact(first);
  const Value b = with_constant ? modular(second) : exact(second);
  const Value common = problem_.bitwise_and(a, b);
  const tree_code code = gimple_assign_rhs_code(assign);
  if (code == BIT_AND_EXPR)
    return {common, !with_constant};
  return {a + b - common * (code == BIT_IOR_EXPR ? 1 : 2), !with_constant};
}

Encoder::Encoded Encoder::encode_checked(const gassign *assign, const gcall *call) {
  const Value a = exact(gimple_call_arg(call, 0));
  const Value b = exact(gimple_call_arg(call, 1));
  const internal_fn operation = gimple_call_internal_fn(call);
  const Value result = operation == IFN_ADD_OVERFLOW   ? a + b
                       : operation == IFN_SUB_OVERFLOW ? a - b
                                                       : problem_.multiply(a, b);
  if (gimple_assign_rhs_code(assign) == REALPART_EXPR)
    return {result, false};
  const Range range = range_of_type(TREE_TYPE(gimple_assign_lhs(assign)));
  return {indicator(!(at_least(result, range.low) & at_most(result, range.high))), true};
}

Value Encoder::shift_right(const Value &value, tree count) {
  if (TREE_CODE(count) == INTEGER_CST)
    return problem_.divide(value, Integer::power_of_two(TREE_INT_CST_LOW(count))).quotient;
  Value result = problem_.add_variable(
      {std::min(value.range.low, Integer()), std::max(value.range.high, Integer())});
  problem_.require(at_most(value, -1) | (at_least(result, 0) & at_least(value, result)));
  return result;
}

// VALUE != 0, taking apart the logic that computes VALUE so that it needs no variables.
Formula Encoder::nonzero(tree value) {
  if (const gassign *assign = names_.definition_of(value)) {
    const tree_code code = gimple_assign_rhs_code(assign);
    tree first = gimple_assign_rhs1(assign);
    tree second = gimple_assign_rhs2(assign);
    if (TREE_CODE_CLASS(code) == tcc_comparison)
      return compare(code, first, second);
    if (code == BIT_IOR_EXPR || (code == BIT_AND_EXPR && is_logic(value))) {
      Formula left = nonzero(first);
      return code == BIT_IOR_EXPR ? std::move(left) | nonzero(second)
                                  : std::move(left) & nonzero(second);
    }
    if (code == BIT_NOT_EXPR && is_logic(value))
      return !nonzero(first);
    if (CONVERT_EXPR_CODE_P(code) && is_logic(first))
      return nonzero(first);
  }
  return !equal(exact(value), Value::constant(0));
}

Formula Encoder::compare(tree_code code, tree lhs, tree rhs) {
  if ((code == EQ_EXPR || code == NE_EXPR) && integer_zerop(rhs))
    return code == NE_EXPR ? nonzero(lhs) : !nonzero(lhs);
  const Value a = exact(lhs);
  const Value b = exact(rhs);
  switch (code) {
  case LT_EXPR:
    return !at_least(a, b);
  case LE_EXPR:
    return at_least(b, a);
  case GT_EXPR:
    return !at_least(b, a);
  case GE_EXPR:
    return at_least(a, b);
  case EQ_EXPR:
    return equal(a, b);
  case NE_EXPR:
    return !equal(a, b);
  default: // The unordered comparisons, which have no place among integers.
    return at_least(problem_.add_variable({0, 1}), 1);
  }
}

Formula Encoder::switch_takes(const gswitch *choice, edge way) {
  const bool is_default =
      gimple_switch_default_bb(cfun, const_cast<gswitch *>(choice)) == way->dest;
  const unsigned labels = gimple_switch_num_labels(choice);
  if (is_default && labels > most_case_labels)
    return Formula::constant(true);
  const Value index = exact(gimple_switch_index(choice));
  // The default is taken unless a label sends the index elsewhere.
  Formula matches = Formula::constant(false);
  for (unsigned i = 1; i < labels; ++i) {
    tree label = gimple_switch_label(choice, i);
    if ((label_to_block(cfun, CASE_LABEL(label)) == way->dest) == is_default)
      continue;
    if (matches.parts().size() > most_case_labels)
      return Formula::constant(true);
    tree high = CASE_HIGH(label) ? CASE_HIGH(label) : CASE_LOW(label);
    const auto bound = [&](tree constant) {
      const_tree type = TREE_TYPE(gimple_switch_index(choice));
      return integer_of(wi::to_wide(constant, TYPE_PRECISION(type)), TYPE_SIGN(type));
    };
    matches = std::move(matches) |
              (at_least(index, bound(CASE_LOW(label))) & at_most(index, bound(high)));
  }
  return is_default ? !matches : matches;
}

Formula Encoder::taken(edge way) {
  const gimple *last = last_statement(way->src);
  if (gimple_code(last) == GIMPLE_SWITCH)
    return switch_takes(as_a<const gswitch *>(last), way);
  const Formula condition =
      compare(gimple_cond_code(last), gimple_cond_lhs(last), gimple_cond_rhs(last));
  return way->flags & EDGE_TRUE_VALUE ? condition : !condition;
}

} // namespace cleave::facts
