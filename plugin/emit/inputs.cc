#include "emit/inputs.h"

#include "analysis/lift/invariants.h"

namespace cleave {
namespace {

struct Renaming {
  const std::vector<tree> &names;
  const std::vector<tree> &values;
};

tree rename(tree *operand, int * /*walk_subtrees*/, void *data) {
  const auto &renaming = *static_cast<Renaming *>(data);
  // What an inlined restrict promised holds within one iteration, which the copy may leave.
  if (TREE_CODE(*operand) == MEM_REF && MR_DEPENDENCE_CLIQUE(*operand) > 1)
    MR_DEPENDENCE_CLIQUE(*operand) = MR_DEPENDENCE_BASE(*operand) = 0;
  const auto found = std::find(renaming.names.begin(), renaming.names.end(), *operand);
  if (found != renaming.names.end())
    *operand = renaming.values[found - renaming.names.begin()];
  return NULL_TREE;
}

bool may_overflow(const gimple *stmt) {
  tree type = TREE_TYPE(gimple_assign_lhs(stmt));
  return INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
         arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(stmt));
}

} // namespace

gimple *copy_with(gimple *stmt, const std::vector<tree> &names, const std::vector<tree> &values) {
  gimple *copy = gimple_copy(stmt);
  gimple_set_vuse(copy, NULL_TREE);
  gimple_set_vdef(copy, NULL_TREE);
  Renaming renaming{names, values};
  for (unsigned i = 0; i < gimple_num_ops(copy); i++)
    walk_tree(gimple_op_ptr(copy, i), rename, &renaming, nullptr);
  if (tree result = gimple_get_lhs(stmt); TREE_CODE(result) == SSA_NAME)
    gimple_set_lhs(copy, make_ssa_name(TREE_TYPE(result)));
  return copy;
}

tree append_speculatively(Builder &builder, gimple *copy) {
  tree result = gimple_assign_lhs(copy);
  if (!may_overflow(copy)) {
    builder.append(copy);
    return result;
  }
  tree type = TREE_TYPE(result);
  tree wrapping = unsigned_type_for(type);
  const tree_code code = gimple_assign_rhs_code(copy);
  tree first = gimple_assign_rhs1(copy);
  tree second = gimple_assign_rhs2(copy);
  release_ssa_name(result);
  tree wrapped = code == ABS_EXPR ? builder.build(ABSU_EXPR, wrapping, first)
                 : second         ? builder.build(code, wrapping, builder.convert(wrapping, first),
                                                  builder.convert(wrapping, second))
                                  : builder.build(code, wrapping, builder.convert(wrapping, first));
  return builder.copy(type, builder.convert(type, wrapped));
}

tree Inputs::at_entry(tree value) {
  if (!lifted_.region.defines(value))
    return unshare_expr(value);
  if (const auto found = known_.find(value); found != known_.end())
    return found->second;
  gimple *definition = SSA_NAME_DEF_STMT(value);
  tree result = NULL_TREE;
  if (auto *phi = dyn_cast<gphi *>(definition)) {
    edge sole = lifted_.region.sole_edge(phi);
    tree first = at_entry(
        PHI_ARG_DEF_FROM_EDGE(phi, sole ? sole : loop_preheader_edge(gimple_bb(phi)->loop_father)));
    result = at_home([&] { return builder_.copy(TREE_TYPE(value), first); });
  } else {
    result = at_home([&] { return repeat(definition); });
  }
  return known_[value] = result;
}

tree Inputs::repeat(gimple *stmt) {
  const std::vector<tree> names = names_used_by(stmt);
  std::vector<tree> values;
  values.reserve(names.size());
  for (tree name : names)
    values.push_back(at_entry(name));
  return append_speculatively(builder_, copy_with(stmt, names, values));
}

void Inputs::detach(bool opaque) { opaque_ = opaque; }

tree Inputs::detached(tree value) {
  if (!opaque_ || TREE_CODE(value) != SSA_NAME || TYPE_PRECISION(TREE_TYPE(value)) > BITS_PER_WORD)
    return value;
  tree &copy = copies_[value];
  if (copy)
    return copy;
  copy = make_ssa_name(TREE_TYPE(value));
  if (POINTER_TYPE_P(TREE_TYPE(value)) && SSA_NAME_PTR_INFO(value))
    duplicate_ssa_name_ptr_info(copy, SSA_NAME_PTR_INFO(value));
  const auto operand = [](const char *constraint, tree name) {
    vec<tree, va_gc> *list = nullptr;
    vec_safe_push(
        list,
        build_tree_list(
            build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint)), name));
    return list;
  };
  gasm *identity =
      gimple_build_asm_vec("", operand("0", value), operand("=r", copy), nullptr, nullptr);
  SSA_NAME_DEF_STMT(copy) = identity;
  return at_home([&] {
    builder_.append(identity);
    return copy;
  });
}

tree Inputs::address_of(tree base) {
  if (!DECL_P(base))
    return detached(at_entry(base));
  mark_addressable(base);
  return build_fold_addr_expr(base);
}

tree Inputs::wide_type() const {
  return build_nonstandard_integer_type(lifted_.nest.arithmetic.bits, 0);
}

tree Inputs::quotient(const Symbol &derived) {
  tree type = wide_type();
  if (const int shift = tree_log2(constant(type, derived.divisor));
      shift >= 0 && Integer::power_of_two(shift) == derived.divisor)
    return builder_.build(RSHIFT_EXPR, type, evaluate(derived.dividend, type),
                          build_int_cst(integer_type_node, shift));
  type = build_nonstandard_integer_type(lifted_.nest.arithmetic.division_bits, 0);
  return builder_.build(FLOOR_DIV_EXPR, type, evaluate(derived.dividend, type),
                        constant(type, derived.divisor));
}

tree Inputs::symbol(Variable variable) {
  if (const auto found = symbols_.find(variable); found != symbols_.end())
    return found->second;
  return symbols_[variable] = at_home([&] {
           const Symbol &it = lifted_.nest.symbols[variable];
           if (it.kind == Symbol::Kind::Derived)
             return quotient(it);
           const Input &input = lifted_.inputs.at(variable);
           if (!input.minus)
             return at_entry(input.value);
           tree end = builder_.convert(sizetype, address_of(input.value));
           tree start = builder_.convert(sizetype, address_of(input.minus));
           return builder_.convert(ssizetype, builder_.build(MINUS_EXPR, sizetype, end, start));
         });
}

tree Inputs::evaluate(const Polynomial &polynomial, tree type,
                      const std::function<tree(LoopId)> &counter) {
  // GCC would simplify signed arithmetic on the ground that it does not overflow, and
  // -Wstrict-overflow would tell the user so.
  if (!TYPE_UNSIGNED(type) && !lifted_.nest.loops_in(polynomial))
    return builder_.convert(type, evaluate(polynomial, unsigned_type_for(type)));
  tree sum = build_zero_cst(type);
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    if (monomial.empty())
      continue;
    tree product = constant(type, coefficient);
    for (auto variable = monomial.rbegin(); variable != monomial.rend(); ++variable) {
      const Symbol &it = lifted_.nest.symbols[*variable];
      tree factor =
          it.kind == Symbol::Kind::Counter ? counter(it.loop) : detached(symbol(*variable));
      product = builder_.build(MULT_EXPR, type, builder_.convert(type, factor), product);
    }
    sum = builder_.build(PLUS_EXPR, type, sum, product);
  }
  return builder_.build(PLUS_EXPR, type, sum, constant(type, polynomial.constant()));
}

} // namespace cleave
