#include "gcc/gcc.h"

#include "terms.h"

namespace cleave::encodings {
namespace {

using Kind = Outcome::Kind;
using Meaning = std::function<Outcome(const std::vector<long> &operands, bool is_defined)>;

std::string type_text(const_tree type) {
  const char *letter = POINTER_TYPE_P(type) ? "p" : TYPE_UNSIGNED(type) ? "u" : "i";
  return letter + std::to_string(TYPE_PRECISION(type));
}

Outcome rounded_to(const_tree type, long value, bool may_not_overflow) {
  const long wrapped = wrapped_to(type, value);
  return {wrapped != value && may_not_overflow ? Kind::Undefined : Kind::Defined, wrapped};
}

// CODE on unbounded integers, for the codes that take any operands.
long unbounded(tree_code code, long a, long b, long c) {
  switch (code) {
  case SSA_NAME:
  case NOP_EXPR:
    return a;
  case PLUS_EXPR:
    return a + b;
  case MINUS_EXPR:
  case POINTER_DIFF_EXPR:
    return a - b;
  case MULT_EXPR:
  case WIDEN_MULT_EXPR:
    return a * b;
  case NEGATE_EXPR:
    return -a;
  case ABS_EXPR:
  case ABSU_EXPR:
    return std::abs(a);
  case BIT_NOT_EXPR:
    return ~a;
  case BIT_AND_EXPR:
    return a & b;
  case BIT_IOR_EXPR:
    return a | b;
  case BIT_XOR_EXPR:
    return a ^ b;
  case MIN_EXPR:
    return std::min(a, b);
  case MAX_EXPR:
    return std::max(a, b);
  case LT_EXPR:
    return a < b;
  case LE_EXPR:
    return a <= b;
  case GT_EXPR:
    return a > b;
  case GE_EXPR:
    return a >= b;
  case EQ_EXPR:
    return a == b;
  case NE_EXPR:
    return a != b;
  case COND_EXPR:
    return a ? b : c;
  default:
    gcc_unreachable();
  }
}

Outcome outcome_of(tree_code code, const_tree type, std::vector<long> operands,
                   bool may_not_overflow) {
  operands.resize(3);
  const long a = operands[0];
  const long b = operands[1];
  switch (code) {
  case TRUNC_DIV_EXPR:
  case TRUNC_MOD_EXPR:
  case EXACT_DIV_EXPR:
    if (b == 0 || (code == EXACT_DIV_EXPR && a % b != 0))
      return {Kind::Arbitrary};
    return rounded_to(type, code == TRUNC_MOD_EXPR ? a % b : a / b, may_not_overflow);
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    if (b < 0 || b >= long{TYPE_PRECISION(type)})
      return {Kind::Undefined};
    return rounded_to(type, code == LSHIFT_EXPR ? a * (1L << b) : a >> b, false);
  case POINTER_PLUS_EXPR:
    return rounded_to(type, a + wrapped_to(integer_type(TYPE_PRECISION(type), false), b),
                      may_not_overflow);
  default:
    return rounded_to(type, unbounded(code, a, b, operands[2]),
                      may_not_overflow && code != NOP_EXPR);
  }
}

Term term_of(tree value, const std::string &name, const std::vector<Term> &operands,
             const Meaning &meaning) {
  std::string text = name + "<" + type_text(TREE_TYPE(value)) + ">(";
  for (const Term &operand : operands)
    text += operand.text + (&operand == &operands.back() ? ")" : ", ");
  return {value, text, [=](const Inputs &inputs, bool is_defined) {
            std::vector<long> values;
            for (const Term &operand : operands) {
              const Outcome outcome = operand.outcome(inputs, is_defined);
              if (outcome.kind != Kind::Defined)
                return Outcome{Kind::Undefined};
              values.push_back(outcome.value);
            }
            return meaning(values, is_defined);
          }};
}

tree call_of(const std::array<internal_fn, 3> &functions, tree_code code, tree type, const Term &a,
             const Term &b) {
  const internal_fn called = functions[code == PLUS_EXPR ? 0 : code == MINUS_EXPR ? 1 : 2];
  gcall *call = gimple_build_call_internal(called, 2, a.value, b.value);
  gimple_call_set_lhs(call, make_ssa_name(type));
  return gimple_call_lhs(call);
}

} // namespace

long least_of(const_tree type) {
  return TYPE_UNSIGNED(type) ? 0 : -(1L << (TYPE_PRECISION(type) - 1));
}

long greatest_of(const_tree type) { return least_of(type) + (1L << TYPE_PRECISION(type)) - 1; }

long wrapped_to(const_tree type, long value) {
  return ((value - least_of(type)) & ((1L << TYPE_PRECISION(type)) - 1)) + least_of(type);
}

tree integer_type(unsigned width, bool is_unsigned) {
  return build_nonstandard_integer_type(width, is_unsigned);
}

tree pointer_type(unsigned width) {
  tree type = build_distinct_type_copy(ptr_type_node);
  TYPE_PRECISION(type) = width;
  return type;
}

Term input(unsigned index, tree type) {
  return {make_ssa_name(type, gimple_build_nop()), char('a' + index) + (":" + type_text(type)),
          [=](const Inputs &inputs, bool) {
            return Outcome{Kind::Defined, inputs[index]};
          }};
}

Term literal(long value, tree type) {
  value = wrapped_to(type, value);
  return {build_int_cst(type, value), std::to_string(value), [=](const Inputs &, bool) {
            return Outcome{Kind::Defined, value};
          }};
}

Term apply(tree_code code, tree type, const std::vector<Term> &operands) {
  const auto operand = [&](std::size_t i) {
    return i < operands.size() ? operands[i].value : NULL_TREE;
  };
  tree name = make_ssa_name(type);
  gimple_build_assign(name, code, operand(0), operand(1), operand(2));
  const bool is_undefined = TYPE_OVERFLOW_UNDEFINED(type);
  return term_of(name, get_tree_code_name(code), operands,
                 [=](const std::vector<long> &values, bool is_defined) {
                   return outcome_of(code, type, values, is_defined && is_undefined);
                 });
}

Term sanitized(tree_code code, const Term &a, const Term &b) {
  tree type = a.type();
  return term_of(
      call_of({IFN_UBSAN_CHECK_ADD, IFN_UBSAN_CHECK_SUB, IFN_UBSAN_CHECK_MUL}, code, type, a, b),
      std::string("sanitized ") + get_tree_code_name(code), {a, b},
      [=](const std::vector<long> &values, bool) { return outcome_of(code, type, values, false); });
}

Term checked(tree_code part, tree_code code, tree type, const Term &a, const Term &b) {
  tree pair = call_of({IFN_ADD_OVERFLOW, IFN_SUB_OVERFLOW, IFN_MUL_OVERFLOW}, code,
                      build_complex_type(type), a, b);
  tree name = make_ssa_name(type);
  gimple_build_assign(name, build1(part, type, pair));
  return term_of(name, get_tree_code_name(part) + std::string(" of ") + get_tree_code_name(code),
                 {a, b}, [=](const std::vector<long> &values, bool) {
                   const long exact = unbounded(code, values[0], values[1], 0);
                   const long result = wrapped_to(type, exact);
                   return Outcome{Kind::Defined, part == REALPART_EXPR ? result : result != exact};
                 });
}

} // namespace cleave::encodings
