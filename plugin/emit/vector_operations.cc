#include "emit/vector_operations.h"

#include "gcc/lanes.h"

namespace cleave {
namespace {

Value vectors_of(tree type, std::vector<tree> parts) {
  return {Value::Form::Vectors, type, std::move(parts)};
}

unsigned bytes_of(tree type) { return int_size_in_bytes(type); }

// Whether CODE may raise a floating-point exception, for a result of TYPE from OPERAND.
bool may_signal(tree_code code, tree type, tree operand) {
  return flag_trapping_math && (FLOAT_TYPE_P(type) || FLOAT_TYPE_P(operand)) && code != COND_EXPR &&
         code != SSA_NAME && code != PAREN_EXPR && code != VIEW_CONVERT_EXPR &&
         code != NEGATE_EXPR && code != ABS_EXPR;
}

bool is_arithmetic(tree_code code) {
  return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR;
}

// A CODE B for two constants, if that raises no exception; otherwise null. Some processors also
// flag an operand that is subnormal, so all three must be zero or a modest normal number.
tree exact_result(tree_code code, tree a, tree b) {
  constexpr int most_exponent = 12; // Half precision has room for it.
  tree type = TREE_TYPE(a);
  const auto is_modest = [](const REAL_VALUE_TYPE *it) {
    return real_isfinite(it) && (real_equal(it, &dconst0) || abs(REAL_EXP(it)) <= most_exponent);
  };
  REAL_VALUE_TYPE result;
  const bool is_exact =
      !real_arithmetic(&result, code, TREE_REAL_CST_PTR(a), TREE_REAL_CST_PTR(b)) &&
      is_modest(TREE_REAL_CST_PTR(a)) && is_modest(TREE_REAL_CST_PTR(b)) && is_modest(&result) &&
      exact_real_truncate(TYPE_MODE(type), &result);
  return is_exact ? build_real(type, result) : NULL_TREE;
}

} // namespace

std::optional<Value> VectorOperations::compute(const Source &source, tree type,
                                               const std::vector<Value> &operands,
                                               const Value *mask) {
  if (!source.stmt)
    return apply(source.code, type, operands, mask);
  const auto value_of = [&](tree operand) {
    const auto found = std::find(source.names.begin(), source.names.end(), operand);
    return found == source.names.end() ? Value::uniform(TREE_TYPE(operand), operand)
                                       : operands[found - source.names.begin()];
  };
  std::vector<Value> inputs;
  if (const auto *stmt = dyn_cast<gcall *>(source.stmt)) {
    for (unsigned i = 0; i < gimple_call_num_args(stmt); i++)
      inputs.push_back(value_of(gimple_call_arg(stmt, i)));
    return call(stmt, type, std::move(inputs), mask);
  }

  const tree_code code = gimple_assign_rhs_code(source.stmt);
  for (unsigned i = 1; i < gimple_num_ops(source.stmt); i++) {
    tree operand = gimple_op(source.stmt, i);
    operand = code == VIEW_CONVERT_EXPR ? TREE_OPERAND(operand, 0) : operand;
    // Before GCC 13 the condition of a choice may be a comparison.
    const std::optional<Value> input =
        COMPARISON_CLASS_P(operand)
            ? apply(TREE_CODE(operand), TREE_TYPE(operand),
                    {value_of(TREE_OPERAND(operand, 0)), value_of(TREE_OPERAND(operand, 1))}, mask)
        : is_gimple_val(operand) ? std::optional(value_of(operand))
                                 : std::nullopt;
    if (!input)
      return std::nullopt;
    inputs.push_back(*input);
  }
  return apply(code, type, std::move(inputs), mask);
}

bool VectorOperations::make_harmless(std::vector<Value> &operands, const Value &mask) {
  for (const Value &operand : operands)
    if (!has_lane_operation(COND_EXPR, operand.type, mask.type, false))
      return false;
  values_.note("vector-masked-arithmetic");
  for (Value &operand : operands)
    operand = select(operand.type, mask, operand,
                     Value::uniform(operand.type, build_one_cst(operand.type)));
  return true;
}

tree VectorOperations::idle_value(const Value &value, const Value &mask) const {
  if (value.is_uniform() && TREE_CODE(value.trees[0]) == REAL_CST)
    return value.trees[0];
  const auto found = idle_values_.find({value.trees, mask.trees});
  return found == idle_values_.end() ? NULL_TREE : found->second;
}

// Replaces as few of the two OPERANDS as it can. Returns what the idle lanes of the result will
// hold, or null if the target cannot select.
tree VectorOperations::make_arithmetic_harmless(tree_code code, std::vector<Value> &operands,
                                                const Value &mask) {
  tree one = build_one_cst(operands[0].type);
  const std::array<tree, 2> known{idle_value(operands[0], mask), idle_value(operands[1], mask)};
  for (const auto &[a, b] :
       {std::pair(known[0], known[1]), {known[0], one}, {one, known[1]}, {one, one}}) {
    tree result = a && b ? exact_result(code, a, b) : NULL_TREE;
    if (!result)
      continue;
    for (unsigned i = 0; i < known.size(); i++) {
      std::vector<Value> own{operands[i]};
      if ((i ? b : a) != known[i] && !make_harmless(own, mask))
        return NULL_TREE;
      operands[i] = own[0];
    }
    return result;
  }
  return NULL_TREE;
}

std::optional<Value> VectorOperations::call(const gcall *stmt, tree type,
                                            std::vector<Value> arguments, const Value *mask) {
  const internal_fn function = lane_function(stmt);
  const bool are_alike = std::all_of(arguments.begin(), arguments.end(), [&](const Value &it) {
    return lane_vector(it.type) == lane_vector(type);
  });
  if (function == IFN_LAST || !are_alike ||
      (mask && flag_trapping_math && !make_harmless(arguments, *mask)))
    return std::nullopt;
  values_.note("vector-function");
  Value result = vectors_of(type, {});
  for (unsigned part = 0; part < values_.part_count(type); part++) {
    auto_vec<tree> parts;
    for (const Value &argument : arguments)
      parts.safe_push(values_.vectors(argument)[part]);
    gcall *made = gimple_build_call_internal_vec(function, parts);
    gimple_call_set_lhs(made, result.trees.emplace_back(make_ssa_name(lane_vector(type))));
    gimple_call_set_nothrow(made, true);
    builder_.append(made);
  }
  return result;
}

std::optional<Value> VectorOperations::apply(tree_code code, tree type, std::vector<Value> operands,
                                             const Value *mask) {
  if (operands.empty() || !has_lane_operation(code, type, operands[0].type,
                                              operands.size() > 1 && operands[1].is_uniform()))
    return std::nullopt;
  tree idle = NULL_TREE;
  if (mask && may_signal(code, type, operands[0].type)) {
    idle = is_arithmetic(code) ? make_arithmetic_harmless(code, operands, *mask) : NULL_TREE;
    if (!idle && !make_harmless(operands, *mask))
      return std::nullopt;
  }
  std::optional<Value> result = unmasked(code, type, operands);
  if (idle && result)
    idle_values_[{result->trees, mask->trees}] = idle;
  return result && mask && is_truth(type) ? logic(BIT_AND_EXPR, type, {*result, *mask}) : result;
}

std::optional<Value> VectorOperations::unmasked(tree_code code, tree type,
                                                const std::vector<Value> &operands) {
  const Value &first = operands[0];
  if (TREE_CODE_CLASS(code) == tcc_comparison && !is_truth(first.type))
    return compare(code, type, operands);
  if (is_truth(type))
    return logic(code, type, operands);
  switch (code) {
  case SSA_NAME:
    return first;
  case COND_EXPR:
    return select(type, first, operands[1], operands[2]);
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
    return convert(type, first);
  case LSHIFT_EXPR:
  case RSHIFT_EXPR:
    return shift(code, type, first, operands[1]);
  case ABSU_EXPR:
    return convert(type, each_part(ABS_EXPR, first.type, operands));
  case PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
  case NEGATE_EXPR:
    if (INTEGRAL_TYPE_P(type) && !TYPE_UNSIGNED(type)) {
      tree wrapping = unsigned_type_for(TREE_TYPE(lane_vector(type)));
      std::vector<Value> wrapped;
      wrapped.reserve(operands.size());
      for (const Value &operand : operands)
        wrapped.push_back(convert(wrapping, operand));
      return convert(type, each_part(code, wrapping, wrapped));
    }
    [[fallthrough]];
  default:
    return each_part(code, type, operands);
  }
}

Value VectorOperations::each_part(tree_code code, tree type, const std::vector<Value> &operands) {
  values_.note("vector-arithmetic");
  const std::vector<tree> first = values_.vectors(operands[0]);
  const std::vector<tree> second =
      operands.size() > 1 ? values_.vectors(operands[1]) : std::vector<tree>(first.size());
  Value result = vectors_of(type, {});
  for (unsigned part = 0; part < first.size(); part++)
    result.trees.push_back(builder_.assign(code, lane_vector(type), first[part], second[part]));
  return result;
}

Value VectorOperations::compare(tree_code code, tree type, const std::vector<Value> &operands) {
  const std::vector<tree> first = values_.vectors(operands[0]);
  const std::vector<tree> second = values_.vectors(operands[1]);
  Value result{Value::Form::Vectors, type, {}, bytes_of(operands[0].type)};
  for (unsigned part = 0; part < first.size(); part++)
    result.trees.push_back(builder_.assign(code, truth_type_for(mask_carrier(result.mask_bytes)),
                                           first[part], second[part]));
  return result;
}

Value VectorOperations::logic(tree_code code, tree type, const std::vector<Value> &operands) {
  if (code == COND_EXPR)
    return logic(
        BIT_IOR_EXPR, type,
        {logic(BIT_AND_EXPR, type, {operands[0], operands[1]}),
         logic(BIT_AND_EXPR, type, {logic(BIT_NOT_EXPR, type, {operands[0]}), operands[2]})});
  if (code == EQ_EXPR)
    return logic(BIT_NOT_EXPR, type, {logic(BIT_XOR_EXPR, type, operands)});
  const unsigned known =
      operands[0].mask_bytes ? operands[0].mask_bytes : operands.back().mask_bytes;
  Value result{Value::Form::Vectors, type, {}, known ? known : unsigned{sizeof(std::int32_t)}};
  result.trees = values_.masks(operands[0], result.mask_bytes);
  if (code == SSA_NAME || CONVERT_EXPR_CODE_P(code))
    return result;
  const std::vector<tree> second = operands.size() > 1
                                       ? values_.masks(operands[1], result.mask_bytes)
                                       : std::vector<tree>(result.trees.size());
  for (unsigned part = 0; part < second.size(); part++)
    result.trees[part] =
        builder_.assign(code == NE_EXPR ? BIT_XOR_EXPR : code, TREE_TYPE(result.trees[part]),
                        result.trees[part], second[part]);
  return result;
}

Value VectorOperations::select(tree type, const Value &condition, const Value &yes,
                               const Value &no) {
  values_.note("vector-select");
  const std::vector<tree> masks = values_.masks(condition, bytes_of(type));
  const std::vector<tree> first = values_.vectors(yes);
  const std::vector<tree> second = values_.vectors(no);
  Value result = vectors_of(type, {});
  for (unsigned part = 0; part < masks.size(); part++)
    result.trees.push_back(blend(masks[part], first[part], second[part], type));
  return result;
}

tree VectorOperations::blend(tree mask, tree yes, tree no, tree type) {
  if (selects_by_mask(lane_vector(type)))
    return builder_.assign(VEC_COND_EXPR, lane_vector(type), mask, yes, no);
  tree carrier = mask_carrier(bytes_of(type));
  const auto bits = [&](tree vector) {
    return builder_.assign(VIEW_CONVERT_EXPR, carrier, vector);
  };
  tree chosen = bits(mask);
  tree first = builder_.assign(BIT_AND_EXPR, carrier, chosen, bits(yes));
  tree others = builder_.assign(BIT_NOT_EXPR, carrier, chosen);
  tree second = builder_.assign(BIT_AND_EXPR, carrier, others, bits(no));
  return builder_.assign(VIEW_CONVERT_EXPR, lane_vector(type),
                         builder_.assign(BIT_IOR_EXPR, carrier, first, second));
}

Value VectorOperations::convert(tree type, const Value &operand) {
  if (is_truth(operand.type))
    return select(type, operand, Value::uniform(type, build_one_cst(type)),
                  Value::uniform(type, build_zero_cst(type)));
  const bool are_integers = INTEGRAL_TYPE_P(type) && INTEGRAL_TYPE_P(operand.type);
  if (operand.is_uniform() && are_integers) {
    const auto make = [&] { return builder_.convert(type, operand.trees[0]); };
    return Value::uniform(type, position_.is_invariant(operand.trees[0]) ? position_.ahead(make)
                                                                         : make());
  }
  // Narrow scalars widen for free as they are loaded, and a vector of words is quicker to build. On
  // SSE2 one of bytes goes through the stack, and stalls.
  if (operand.form == Value::Form::Scalars && INTEGRAL_TYPE_P(operand.type) &&
      bytes_of(operand.type) < bytes_of(intSI_type_node) &&
      bytes_of(type) >= bytes_of(intSI_type_node) && conversion_route(type, intSI_type_node))
    return convert(type, values_.by_lane(intSI_type_node, [&](unsigned index) {
      return builder_.convert(intSI_type_node, operand.trees[index]);
    }));
  if (!are_integers || bytes_of(type) != bytes_of(operand.type))
    values_.note("vector-conversion");
  return vectors_of(type, values_.converted(values_.vectors(operand), operand.type, type));
}

std::optional<Value> VectorOperations::shift(tree_code code, tree type, const Value &operand,
                                             const Value &amount) {
  if (!amount.is_uniform() && !conversion_route(type, amount.type))
    return std::nullopt;
  values_.note("vector-shift");
  if (!amount.is_uniform())
    return each_part(code, type, {operand, convert(type, amount)});
  Value result = vectors_of(type, values_.vectors(operand));
  for (tree &part : result.trees)
    part = builder_.assign(code, lane_vector(type), part, amount.trees[0]);
  return result;
}

std::optional<Value> VectorOperations::series(tree type, tree first, tree step) {
  tree wrapping = TREE_TYPE(first);
  if (!lane_vector(type) || !has_lane_operation(PLUS_EXPR, wrapping, wrapping, false))
    return std::nullopt;
  values_.note("vector-counter");
  const auto make = [&] {
    return vectors_of(wrapping, values_.vectors(values_.by_lane(wrapping, [&](unsigned index) {
      return builder_.build(MULT_EXPR, wrapping, step, build_int_cst(wrapping, index));
    })));
  };
  const Value steps = position_.is_invariant(step) ? position_.ahead(make) : make();
  return convert(type, each_part(PLUS_EXPR, wrapping, {Value::uniform(wrapping, first), steps}));
}

} // namespace cleave
