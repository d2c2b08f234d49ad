// A plugin that checks the prover's encoding of each GIMPLE operation, on every input at small
// widths. `make check-encodings` runs it.
//
// The constraints of an encoding must admit:
//
// - the true result, or the prover could rule out what happens;
// - every result, where the machine may give any;
// - some result, even where the operation is undefined. GCC may run it there all the same, so it
//   must not restrict its operands.
//
// An encoding that admits nothing but the true result is counted as exact.

#include "gcc/gcc.h"

#include "analysis/facts/encoder.h"
#include "enumerator.h"
#include "terms.h"

[[gnu::visibility("default")]] int plugin_is_GPL_compatible;

namespace cleave::encodings {
namespace {

constexpr unsigned widest = 4;
constexpr unsigned width_of_chains = 3;
constexpr unsigned most_reports = 20;

constexpr tree_code ring_codes[] = {PLUS_EXPR, MINUS_EXPR, MULT_EXPR};
constexpr tree_code binary_codes[] = {PLUS_EXPR,      MINUS_EXPR,  MULT_EXPR,    TRUNC_DIV_EXPR,
                                      TRUNC_MOD_EXPR, RSHIFT_EXPR, BIT_AND_EXPR, BIT_IOR_EXPR,
                                      BIT_XOR_EXPR,   MIN_EXPR,    MAX_EXPR};
constexpr tree_code comparison_codes[] = {LT_EXPR, LE_EXPR, GT_EXPR, GE_EXPR, EQ_EXPR, NE_EXPR};

using Encode = std::function<facts::Value(facts::Encoder &)>;

class Checker {
public:
  void check(const Term &term, const std::vector<Term> &inputs) {
    if (!names_.operation_of(term.value))
      return fail(term.text + " is not read");
    check(term, inputs, [&](facts::Encoder &encoder) { return encoder.exact(term.value); });
  }

  // MEANING is 1 where CHECK passes, and 0 where it fires.
  void check(const ImplicitCheck &implicit, const Term &meaning, const std::vector<Term> &inputs) {
    check(meaning, inputs, [&](facts::Encoder &encoder) {
      const facts::Formula passes = encoder.passes(implicit);
      return encoder.problem().select(passes, facts::Value::constant(1), facts::Value::constant(0));
    });
  }

  // Prints the counts of FAMILY, which is all since the last call.
  void close(const char *family) {
    std::printf("%-22s %6lu encodings, %6lu exact, on %9lu inputs\n", family, count_, exact_,
                inputs_);
    fflush(stdout);
    total_ += count_;
    count_ = exact_ = inputs_ = 0;
  }

  bool finish() const {
    std::printf("%lu passed, %lu failed\n", total_ - std::min(total_, failed_), failed_);
    return failed_ == 0;
  }

private:
  void check(const Term &term, const std::vector<Term> &inputs, const Encode &encode) {
    for (const bool is_defined : {true, false})
      check(term, inputs, encode, is_defined);
  }

  void check(const Term &term, const std::vector<Term> &inputs, const Encode &encode,
             bool is_defined) {
    facts::Encoder encoder(names_, {is_defined, true, false});
    Inputs values;
    for (const Term &input : inputs) {
      encoder.exact(input.value);
      values.push_back(least_of(input.type()));
    }
    const facts::Value result = encode(encoder);
    Enumerator solutions(encoder.problem(), result);
    bool is_exact = true;
    ++count_;
    do {
      ++inputs_;
      const Outcome outcome = term.outcome(values, is_defined);
      if (const std::optional<std::string> lost = excluded(solutions, values, outcome, term))
        return fail(term.text + (is_defined ? "" : ", as the machine does it,") + " excludes " +
                    *lost + " at" + inputs_text(values));
      is_exact =
          is_exact && (outcome.kind != Outcome::Kind::Defined ||
                       !solutions.admits(values, [&](long it) { return it != outcome.value; }));
    } while (advance(values, inputs));
    exact_ += is_exact;
  }

  // What OUTCOME allows and SOLUTIONS do not, if anything.
  static std::optional<std::string> excluded(Enumerator &solutions, const Inputs &values,
                                             const Outcome &outcome, const Term &term) {
    if (outcome.kind == Outcome::Kind::Undefined)
      return solutions.admits(values, [](long) { return true; })
                 ? std::nullopt
                 : std::optional<std::string>("every result");
    const bool is_one = outcome.kind == Outcome::Kind::Defined;
    const long last = is_one ? outcome.value : greatest_of(term.type());
    for (long wanted = is_one ? outcome.value : least_of(term.type()); wanted <= last; ++wanted)
      if (!solutions.admits(values, [&](long it) { return it == wanted; }))
        return std::to_string(wanted);
    return std::nullopt;
  }

  static bool advance(Inputs &values, const std::vector<Term> &inputs) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i]++ < greatest_of(inputs[i].type()))
        return true;
      values[i] = least_of(inputs[i].type());
    }
    return false;
  }

  static std::string inputs_text(const Inputs &values) {
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i)
      text += std::string(" ") + char('a' + i) + "=" + std::to_string(values[i]);
    return text;
  }

  void fail(const std::string &text) {
    if (++failed_ <= most_reports)
      std::printf("FAIL: %s%s%s\n", text.c_str(), flag_wrapv ? " with -fwrapv" : "",
                  flag_trapv ? " with -ftrapv" : "");
  }

  facts::Names names_;
  unsigned long count_ = 0, exact_ = 0, inputs_ = 0, total_ = 0, failed_ = 0;
};

std::vector<tree> types_up_to(unsigned width, unsigned narrowest = 1) {
  std::vector<tree> types;
  for (; width >= narrowest; --width)
    for (const bool is_unsigned : {false, true})
      types.push_back(integer_type(width, is_unsigned));
  return types;
}

std::vector<long> values_of(const_tree type) {
  std::vector<long> values(greatest_of(type) - least_of(type) + 1);
  std::iota(values.begin(), values.end(), least_of(type));
  return values;
}

// Each operation that has A for an operand and gives its type. The other is B or one of CONSTANTS.
std::vector<Term> operations_on(const Term &a, const Term &b, const std::vector<long> &constants) {
  tree type = a.type();
  std::vector<Term> terms;
  for (const tree_code code : {SSA_NAME, NEGATE_EXPR, BIT_NOT_EXPR})
    terms.push_back(apply(code, type, {a}));
  if (!TYPE_UNSIGNED(type))
    terms.push_back(apply(ABS_EXPR, type, {a}));
  for (const tree_code code : binary_codes)
    terms.push_back(apply(code, type, {a, b}));
  for (const long number : constants) {
    const Term constant = literal(number, type);
    const long value = wrapped_to(type, number);
    const bool is_count = value >= 0 && value < long{TYPE_PRECISION(type)};
    for (const tree_code code : binary_codes)
      if (code != RSHIFT_EXPR || is_count)
        terms.push_back(apply(code, type, {a, constant}));
    for (const tree_code code : {MINUS_EXPR, TRUNC_DIV_EXPR, TRUNC_MOD_EXPR, RSHIFT_EXPR})
      terms.push_back(apply(code, type, {constant, a}));
    if (is_count)
      terms.push_back(apply(LSHIFT_EXPR, type, {a, constant}));
    if (value > 0)
      terms.push_back(apply(EXACT_DIV_EXPR, type, {a, constant}));
  }
  return terms;
}

void check_single_operations(Checker &checker) {
  for (tree type : types_up_to(widest)) {
    const Term a = input(0, type);
    const Term b = input(1, type);
    for (const Term &term : operations_on(a, b, {}))
      checker.check(term, {a, b});
    for (const Term &term : operations_on(a, a, values_of(type)))
      checker.check(term, {a});
    if (!TYPE_UNSIGNED(type))
      checker.check(apply(ABSU_EXPR, unsigned_type_for(type), {a}), {a});
    for (const bool is_unsigned : {false, true})
      for (const Term &factor : {b, literal(3, type), literal(-2, type)})
        checker.check(apply(WIDEN_MULT_EXPR, integer_type(2 * TYPE_PRECISION(type), is_unsigned),
                            {a, factor}),
                      {a, b});
  }
}

// An operand may be known only modulo 2^precision, or lie outside its type.
void check_chains(Checker &checker) {
  for (tree type : types_up_to(width_of_chains, width_of_chains)) {
    const Term a = input(0, type);
    const Term b = input(1, type);
    for (const Term &inner : operations_on(a, b, {-3})) {
      for (const Term &outer : operations_on(inner, b, {2}))
        checker.check(outer, {a, b});
      for (const tree_code code : binary_codes)
        checker.check(apply(code, type, {b, inner}), {a, b});
      for (const tree_code code : comparison_codes)
        for (const Term &other : {b, literal(0, type)})
          checker.check(apply(code, boolean_type_node, {inner, other}), {a, b});
      for (tree to : types_up_to(width_of_chains + 1))
        checker.check(apply(NOP_EXPR, to, {inner}), {a, b});
    }
  }
}

void check_conversions(Checker &checker) {
  for (tree from : types_up_to(widest))
    for (tree middle : types_up_to(widest)) {
      const Term a = input(0, from);
      const Term converted = apply(NOP_EXPR, middle, {a});
      checker.check(converted, {a});
      for (tree to : types_up_to(widest))
        checker.check(apply(NOP_EXPR, to, {converted}), {a});
      for (const Term &term : operations_on(converted, converted, {-3}))
        checker.check(term, {a});
    }
}

// Conditions are taken apart before they are given variables.
void check_logic(Checker &checker) {
  tree logic = boolean_type_node;
  for (tree type : types_up_to(width_of_chains, width_of_chains)) {
    const std::vector<Term> inputs{input(0, type), input(1, type), input(2, type)};
    const Term second = apply(LT_EXPR, logic, {inputs[1], inputs[2]});
    for (const tree_code code : comparison_codes) {
      const Term first = apply(code, logic, {inputs[0], inputs[1]});
      std::vector<Term> conditions{first, apply(BIT_NOT_EXPR, logic, {first}),
                                   apply(NOP_EXPR, type, {first}),
                                   apply(code, type, {inputs[0], inputs[1]}),
                                   apply(COND_EXPR, type, {first, inputs[2], inputs[0]})};
      for (const tree_code joint : {BIT_AND_EXPR, BIT_IOR_EXPR, BIT_XOR_EXPR})
        conditions.push_back(apply(joint, logic, {first, second}));
      for (const Term &condition : conditions) {
        checker.check(condition, inputs);
        for (const tree_code test : {EQ_EXPR, NE_EXPR})
          checker.check(apply(test, logic, {condition, literal(0, condition.type())}), inputs);
      }
    }
  }
}

// A product is related to the products before it.
void check_products(Checker &checker) {
  for (tree narrow : types_up_to(width_of_chains, width_of_chains)) {
    tree type = integer_type(2 * width_of_chains + 2, false);
    const std::vector<Term> inputs{input(0, narrow), input(1, narrow), input(2, narrow),
                                   input(3, narrow)};
    const auto factor = [&](unsigned i, long added = 0) {
      return apply(PLUS_EXPR, type, {apply(NOP_EXPR, type, {inputs[i]}), literal(added, type)});
    };
    const Term first = apply(MULT_EXPR, type, {factor(0), factor(1)});
    const auto check_with = [&](const Term &a, const Term &b, unsigned input_count) {
      checker.check(apply(MINUS_EXPR, type, {first, apply(MULT_EXPR, type, {a, b})}),
                    {inputs.begin(), inputs.begin() + input_count});
    };
    check_with(factor(2), factor(3), 4);
    for (const long added : {-2, 0, 1, 3}) {
      check_with(factor(2, added), factor(1), 3);
      check_with(factor(0), factor(2, added), 3);
      check_with(factor(0, added), factor(1), 2);
      check_with(factor(1, added), factor(1), 2);
    }
  }
}

void check_pointers(Checker &checker) {
  for (unsigned width = 2; width <= widest; ++width) {
    tree pointer = pointer_type(width);
    tree size = integer_type(width, true);
    const std::vector<Term> inputs{input(0, pointer), input(1, size), input(2, pointer)};
    std::vector<Term> offsets{inputs[1], apply(NEGATE_EXPR, size, {inputs[1]}),
                              apply(MULT_EXPR, size, {inputs[1], literal(2, size)})};
    for (const long bytes : {1, -1, 1 << (width - 1)})
      offsets.push_back(literal(bytes, size));
    for (const Term &offset : offsets) {
      const Term moved = apply(POINTER_PLUS_EXPR, pointer, {inputs[0], offset});
      for (const Term &term :
           {moved, apply(POINTER_DIFF_EXPR, integer_type(width, false), {moved, inputs[2]}),
            apply(LT_EXPR, boolean_type_node, {moved, inputs[2]}),
            apply(NOP_EXPR, pointer, {apply(NOP_EXPR, size, {moved})})})
        checker.check(term, inputs);
    }
  }
}

void check_overflow_calls(Checker &checker) {
  const std::vector<tree> types = types_up_to(width_of_chains + 1, 2);
  for (const tree_code code : ring_codes)
    for (tree first : types)
      for (tree second : types)
        for (tree result : types)
          for (const tree_code part : {REALPART_EXPR, IMAGPART_EXPR}) {
            const Term a = input(0, first);
            const Term b = input(1, second);
            const Term constant = literal(-2, second);
            checker.check(checked(part, code, result, a, b), {a, b});
            checker.check(checked(part, code, result, a, constant), {a});
            checker.check(checked(part, code, result, constant, a), {a});
          }
}

// Whether a check passes is said with the operations above, in a type too wide for them to wrap.
void check_implicit_checks(Checker &checker) {
  using Kind = ImplicitCheck::Kind;
  constexpr unsigned width = 4;
  tree wide = integer_type(3 * width, false);
  tree size = integer_type(width, true);
  const auto widened = [&](const Term &term) { return apply(NOP_EXPR, wide, {term}); };
  const auto test = [](tree_code code, const Term &a, const Term &b) {
    return apply(code, boolean_type_node, {a, b});
  };
  const auto fits = [&](const Term &term, tree type) {
    return test(EQ_EXPR, term, widened(apply(NOP_EXPR, type, {term})));
  };
  const Term bound = input(1, size);
  for (tree type : types_up_to(width, 2)) {
    const Term a = input(0, type);
    checker.check({Kind::Subscript, nullptr, a.value, bound.value},
                  test(sanitized_index_order, apply(NOP_EXPR, size, {a}), bound), {a, bound});
    const Term b = input(1, type);
    for (const tree_code code : ring_codes)
      for (const Term &other : {b, literal(-2, type)})
        for (const Term &result : {sanitized(code, a, other), sanitized(code, other, a)})
          if (!TYPE_UNSIGNED(type)) {
            const bool is_swapped = gimple_call_arg(SSA_NAME_DEF_STMT(result.value), 0) != a.value;
            const Term exact = apply(
                code, wide, {widened(is_swapped ? other : a), widened(is_swapped ? a : other)});
            checker.check(result, {a, b});
            checker.check({Kind::Arithmetic, nullptr, result.value, NULL_TREE}, fits(exact, type),
                          {a, b});
          }
  }
  const Term length = input(0, size);
  checker.check({Kind::Length, nullptr, length.value, bound.value}, test(LE_EXPR, length, bound),
                {length, bound});
  const Term pointer = input(0, pointer_type(width));
  const Term end = apply(PLUS_EXPR, wide,
                         {widened(apply(NOP_EXPR, size, {pointer})),
                          widened(apply(NOP_EXPR, signed_type_for(size), {bound}))});
  checker.check({Kind::Offset, nullptr, pointer.value, bound.value}, fits(end, size),
                {pointer, bound});
}

void check_all(void * /*gcc_data*/, void * /*user_data*/) {
  calculate_dominance_info(CDI_DOMINATORS);
  Checker checker;
  const auto run = [&](const char *family, void (*check)(Checker &)) {
    check(checker);
    checker.close(family);
  };
  run("single operations", check_single_operations);
  run("chains of two", check_chains);
  run("conversions", check_conversions);
  run("logic", check_logic);
  run("products", check_products);
  run("pointers", check_pointers);
  run("overflow builtins", check_overflow_calls);
  run("sanitizers' checks", check_implicit_checks);
  flag_trapv = 1;
  run("under -ftrapv", check_single_operations);
  flag_trapv = 0;
  flag_wrapv = flag_wrapv_pointer = 1;
  run("under -fwrapv", check_single_operations);
  run("pointers that wrap", check_pointers);
  // The function now has names that no block defines, so it cannot be compiled.
  std::exit(checker.finish() ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace
} // namespace cleave::encodings

[[gnu::visibility("default")]] int plugin_init(plugin_name_args *plugin,
                                               plugin_gcc_version * /*version*/) {
  register_callback(plugin->base_name, PLUGIN_ALL_PASSES_START, cleave::encodings::check_all,
                    nullptr);
  return 0;
}
