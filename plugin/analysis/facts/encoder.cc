#include "gcc/gcc.h"

#include "analysis/facts/encoder.h"

#include "gcc/blocks.h"

namespace cleave::facts {
namespace {

constexpr unsigned most_case_labels = 16;
// Every variable needs bounds. No loop goes round 2^96 times.
constexpr unsigned trip_count_bits = 96;

using Kind = Operation::Kind;

} // namespace

Formula fits(const Value &value, const_tree type) { return within(value, range_of_type(type)); }

void Encoder::roll_back(const Mark &mark) {
  problem_.roll_back(mark.problem);
  truncate(values_, mark.values);
  truncate(lengths_, mark.lengths);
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

Value Encoder::signed_value(tree value) {
  return wrapped(modular(value), signed_type_for(TREE_TYPE(value)));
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
  const bool is_name = TREE_CODE(value) == SSA_NAME;
  const Operation *operation = names_.operation_of(value);
  if (is_name ? is_undefined(value) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) : !operation)
    return {problem_.add_variable(range_of_type(TREE_TYPE(value))), true};
  if (const Encoded *known = find(value))
    return *known;
  return remember(value,
                  operation ? encode_operation(*operation) : Encoded{encode_leaf(value), true});
}

Value Encoder::encode_leaf(tree name) {
  leaves_.push_back(SSA_NAME_VERSION(name));
  Value value = recorded_value(name);
  if (names_.expression_of(name).operations == 0)
    return value;
  if (const std::optional<Guarantee> guarantee = guarantee_of(name))
    require_guarantee(*guarantee, value, gimple_vuse(SSA_NAME_DEF_STMT(name)));
  else if (const std::optional<Reload> reload = reload_of(name))
    require_reload(*reload, value);
  return value;
}

// A new variable for NAME, with what GCC has recorded about it as far as the premises allow.
Value Encoder::recorded_value(tree name) {
  const_tree type = TREE_TYPE(name);
  Range range = range_of_type(type);
  if (!premises_.is_defined)
    return problem_.add_variable(range);
  if (POINTER_TYPE_P(type)) {
    // Programs step back from a null member to its container and forward again. A PHI that could
    // not hold the negative address between would rule the null pointer out.
    if (phi_of(name) && !TYPE_OVERFLOW_WRAPS(type))
      range.low = -range.high;
    return problem_.add_variable(range);
  }
  const gimple *definition = SSA_NAME_DEF_STMT(name);
  // GCC's ranges assume that a pending __builtin_constant_p is false.
  if (gimple_call_builtin_p(definition, BUILT_IN_CONSTANT_P))
    return problem_.add_variable({0, 1});
  const bool may_follow_counter =
      phi_of(name) || (is_gimple_assign(definition) && !gimple_vuse(definition));
  if (may_follow_counter && !premises_.subscripts_fit)
    return problem_.add_variable(range);
  if (const auto bounds = recorded_bounds(name))
    range = {integer_of(bounds->first, TYPE_SIGN(type)),
             integer_of(bounds->second, TYPE_SIGN(type))};
  const Integer unit = Integer::power_of_two(wi::ctz(get_nonzero_bits(name)));
  const Range units{ceil_div(range.low, unit), floor_div(range.high, unit)};
  if (units.low > units.high)
    return problem_.add_variable(range);
  return problem_.add_variable(units) * unit;
}

// A call that has returned has kept its guarantee, even if GCC made it ahead of time.
void Encoder::require_guarantee(const Guarantee &guarantee, const Value &result, tree memory) {
  const Value position = guarantee.origin ? result - exact(guarantee.origin) : result;
  Formula holds = at_least(position, 0);
  if (guarantee.limit)
    holds =
        std::move(holds) & at_least(exact(guarantee.limit), position + int{guarantee.stays_below});
  if (guarantee.string) {
    const Value length = length_of(guarantee.string, memory);
    holds = std::move(holds) &
            (guarantee.is_length ? equal(length, position) : at_least(length, position));
  }
  problem_.require(guarantee.may_be_null ? at_most(result, 0) | std::move(holds) : holds);
}

// Addresses lie on a circle. A write misses if it starts past the end of what is read, and ends
// before it comes round to the start.
void Encoder::require_reload(const Reload &reload, const Value &result) {
  const auto start = [&](const Extent &extent) {
    const Value pointer = modular(extent.pointer);
    return pointer + modular(extent.offset) + extent.constant;
  };
  const Value read = start(reload.read);
  const Integer circle = range_of_type(ptr_type_node).high + 1;
  Formula holds = equal(result, exact(reload.earlier));
  for (const Extent &write : reload.writes) {
    const Value distance = problem_.divide(start(write) - read, circle).remainder;
    const Value bytes = exact(write.bytes);
    const Formula misses =
        at_least(distance, exact(reload.read.bytes)) & at_most(distance + bytes, circle);
    holds = std::move(holds) | (at_least(bytes, 1) & !misses);
  }
  problem_.require(std::move(holds));
}

Value Encoder::length_of(tree string, tree memory) {
  for (const Length &known : lengths_)
    if (known.memory == memory && operand_equal_p(known.string, string, 0))
      return known.value;
  lengths_.push_back({string, memory, problem_.add_variable(range_of_type(size_type_node))});
  return lengths_.back().value;
}

Encoder::Encoded Encoder::encode_address(tree address) {
  Range places = range_of_type(TREE_TYPE(address));
  const bool is_exact = premises_.is_defined && !TYPE_OVERFLOW_WRAPS(TREE_TYPE(address));
  Integer offset;
  tree base = address_base(address, offset);
  if (!base)
    return {problem_.add_variable(places), true};
  if (TREE_CODE(base) == SSA_NAME)
    return {exact(base) + offset, is_exact};
  // The end of an object has an address too.
  if (tree size = DECL_SIZE_UNIT(base); size && TREE_CODE(size) == INTEGER_CST)
    places.high -= integer_of(size);
  if (!find(base))
    remember(base, {problem_.add_variable(places), true});
  return {find(base)->value + offset, is_exact};
}

bool Encoder::cannot_overflow(const Operation &operation) const {
  return operation.overflow == Operation::Overflow::Undefined && premises_.is_defined;
}

Encoder::Encoded Encoder::encode_operation(const Operation &operation) {
  const auto [first, second, if_true, if_false] = operation.operands;
  switch (operation.kind) {
  case Kind::Copy:
    return encode(first);
  case Kind::Convert:
    return encode_conversion(operation);
  case Kind::Sum:
  case Kind::Offset:
  case Kind::Distance:
    return encode_ring_operation(operation);
  // What is known of a product comes from the order of its factors' real values.
  case Kind::Product:
  case Kind::Absolute:
    return {unbounded(operation).value(), cannot_overflow(operation)};
  case Kind::Quotient:
  case Kind::ExactQuotient:
  case Kind::Remainder:
    return encode_division(operation);
  case Kind::ShiftRight:
    return {shift_right(exact(first), second), true};
  case Kind::And:
  case Kind::Or:
  case Kind::Xor:
    return encode_bitwise(operation);
  case Kind::Minimum:
  case Kind::Maximum: {
    const int sign = operation.kind == Kind::Minimum ? 1 : -1;
    const Value a = exact(first);
    return {problem_.minimum(a * sign, exact(second) * sign) * sign, true};
  }
  case Kind::Compare:
    return {indicator(compare({operation.comparison, first, second})), true};
  case Kind::Select: {
    const Formula condition = compare({operation.comparison, first, second});
    const Value chosen = exact(if_true);
    return {problem_.select(condition, chosen, exact(if_false)), true};
  }
  case Kind::Overflows: {
    const Operation checked = read_checked(operation.call).value();
    return {indicator(!fits(unbounded(checked).value(), checked.type)), true};
  }
  }
  gcc_unreachable();
}

std::optional<Value> Encoder::unbounded(const Operation &operation) {
  const Value a = exact(operation.first());
  switch (operation.kind) {
  case Kind::Convert:
    return a;
  case Kind::Sum: {
    const Value sum = a * operation.factors[0] + operation.constant;
    return operation.second() ? sum + exact(operation.second()) * operation.factors[1] : sum;
  }
  case Kind::Product:
    return problem_.multiply(a, exact(operation.second()));
  case Kind::Absolute:
    return problem_.minimum(a, a * -1) * -1;
  default:
    return std::nullopt;
  }
}

// Sums and multiples commute with wrapping.
Encoder::Encoded Encoder::encode_ring_operation(const Operation &operation) {
  tree second = operation.second();
  if (operation.overflow == Operation::Overflow::Impossible) {
    const Encoded operand = encode(operation.first());
    return {operand.value * operation.factors[0] + operation.constant, operand.is_exact};
  }
  const bool is_exact = cannot_overflow(operation);
  const auto read = [&](tree operand) {
    return is_exact || operation.widens(operand) ? exact(operand) : modular(operand);
  };
  const Value a = read(operation.first());
  if (operation.kind == Kind::Offset)
    return {a + (is_exact ? signed_value(second) : modular(second)), is_exact};
  if (operation.kind == Kind::Distance)
    return {a - read(second), is_exact};
  const Value sum = a * operation.factors[0] + operation.constant;
  return {second ? sum + read(second) * operation.factors[1] : sum, is_exact};
}

Encoder::Encoded Encoder::encode_conversion(const Operation &operation) {
  tree operand = operation.first();
  const bool keeps_value = operation.overflow == Operation::Overflow::Impossible;
  if (operation.widens(operand))
    return {exact(operand), keeps_value};
  return keeps_value ? encode(operand) : Encoded{modular(operand), false};
}

// VALUE if CONDITION holds, and otherwise any value of TYPE.
Value Encoder::specified_if(const Formula &condition, const Value &value, const_tree type) {
  if (condition.is_constant(true))
    return value;
  return problem_.select(condition, value, problem_.add_variable(range_of_type(type)));
}

Encoder::Encoded Encoder::encode_division(const Operation &operation) {
  const Value dividend = exact(operation.first());
  const Value divisor = exact(operation.second());
  if (operation.kind == Kind::ExactQuotient) {
    // While no branch depends on an inexact quotient, it may as well be rounded down.
    const Division division = problem_.divide(dividend, divisor.form.constant());
    if (premises_.tests_are_evaluated)
      return {division.quotient, true};
    return {specified_if(at_most(division.remainder, 0), division.quotient, operation.type), true};
  }
  // On Arm and RISC-V a division by zero goes on, and a check of its result may then fire.
  const Formula is_specified = !equal(divisor, Value::constant(0));
  const Division division = problem_.divide_truncating(dividend, divisor);
  if (operation.kind == Kind::Remainder)
    return {specified_if(is_specified, division.remainder, operation.type), true};
  return {specified_if(is_specified, division.quotient, operation.type),
          divisor.range.low >= 0 || cannot_overflow(operation)};
}

// An exact division that VALUE is plainly made from leaves nothing over. This does not look through
// a selection, nor a mask or a product that may stand for one.
Formula Encoder::evaluated(tree value) {
  Formula holds = Formula::constant(true);
  const Operation *operation = names_.operation_of(value);
  if (!operation)
    return holds;
  switch (operation->kind) {
  case Kind::ExactQuotient:
    holds = Formula::zero(
        problem_.divide(exact(operation->first()), integer_of(operation->second())).remainder.form);
    [[fallthrough]];
  case Kind::Copy:
  case Kind::Convert:
  case Kind::Sum:
  case Kind::Offset:
  case Kind::Distance:
  case Kind::ShiftRight:
    for (tree operand : *operation)
      holds = std::move(holds) & evaluated(operand);
    return holds;
  default:
    return holds;
  }
}

// GCC merges `x >= 0 && x < q` into (unsigned) x < q, and `x != MAX && x < q` and `x != MIN && q <
// x` into their second halves. So q counts as evaluated only if x is none of those.
Formula Encoder::evaluated(const Comparison &comparison) {
  if (!premises_.tests_are_evaluated)
    return Formula::constant(true);
  auto [code, lesser, greater] = comparison;
  if (code == GT_EXPR || code == LE_EXPR)
    std::swap(lesser, greater);
  Formula of_lesser = evaluated(lesser);
  Formula of_greater = evaluated(greater);
  if (code == EQ_EXPR || code == NE_EXPR)
    return std::move(of_lesser) & std::move(of_greater);
  if (!of_lesser.is_constant(true))
    of_lesser =
        std::move(of_lesser) | at_most(exact(greater), range_of_type(TREE_TYPE(greater)).low);
  if (!of_greater.is_constant(true)) {
    const Operation *operation = names_.operation_of(lesser);
    const bool was_signed = operation && operation->kind == Kind::Convert &&
                            !TYPE_UNSIGNED(TREE_TYPE(operation->first()));
    tree type = was_signed ? signed_type_for(TREE_TYPE(lesser)) : TREE_TYPE(lesser);
    of_greater = std::move(of_greater) | at_least(exact(lesser), range_of_type(type).high);
  }
  return std::move(of_lesser) & std::move(of_greater);
}

// a | b is a + b - (a & b), and a ^ b is a + b - 2*(a & b). With a constant, these and a & b are
// right modulo 2^precision even if a is no more than that.
Encoder::Encoded Encoder::encode_bitwise(const Operation &operation) {
  const auto read = [&,
                     with_constant = TREE_CODE(operation.second()) == INTEGER_CST](tree operand) {
    return Encoded{with_constant ? modular(operand) : exact(operand), !with_constant};
  };
  const auto [a, is_exact] = read(operation.first());
  const Value b = read(operation.second()).value;
  const Value common = problem_.bitwise_and(a, b);
  if (operation.kind == Kind::And)
    return {common, is_exact};
  return {a + b - common * (operation.kind == Kind::Or ? 1 : 2), is_exact};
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
  if (const Operation *operation = names_.operation_of(value)) {
    const Kind kind = operation->kind;
    tree first = operation->first();
    tree second = operation->second();
    if (kind == Kind::Compare)
      return compare({operation->comparison, first, second});
    if (kind == Kind::Or || (kind == Kind::And && is_logic(value))) {
      Formula left = nonzero(first);
      return kind == Kind::Or ? std::move(left) | nonzero(second)
                              : std::move(left) & nonzero(second);
    }
    const bool is_complement =
        kind == Kind::Sum && operation->overflow == Operation::Overflow::Impossible;
    if (is_complement && is_logic(value))
      return !nonzero(first);
    if (kind == Kind::Convert && is_logic(first))
      return nonzero(first);
  }
  return !equal(exact(value), Value::constant(0));
}

Formula Encoder::compare(const Comparison &comparison) {
  const auto [code, lhs, rhs] = comparison;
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
  const Comparison test{gimple_cond_code(last), gimple_cond_lhs(last), gimple_cond_rhs(last)};
  const Formula condition = compare(test);
  return (way->flags & EDGE_TRUE_VALUE ? condition : !condition) & evaluated(test);
}

Formula Encoder::passes(const ImplicitCheck &check) {
  if (check.kind == ImplicitCheck::Kind::Arithmetic) {
    const Operation operation = read_operation(check.value).value();
    return fits(unbounded(operation).value(), operation.type);
  }
  const Value value = exact(check.value);
  if (check.kind == ImplicitCheck::Kind::Offset)
    return fits(value + signed_value(check.bound), TREE_TYPE(check.value));
  const Value bound = exact(check.bound);
  if (check.kind == ImplicitCheck::Kind::Length)
    return at_least(bound, value);
  const Value index = wrapped(value, TREE_TYPE(check.bound));
  return at_least(bound, index + (sanitized_index_order == LT_EXPR ? 1 : 0));
}

} // namespace cleave::facts
