#include "emit/inputs.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/invariants.h"
#include "analysis/lift/symbols.h"
#include "emit/guard_loops.h"
#include "emit/rehearse.h"
#include "gcc/target.h"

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
  if (gimple_has_mem_ops(copy)) {
    gimple_set_vuse(copy, NULL_TREE);
    gimple_set_vdef(copy, NULL_TREE);
  }
  Renaming renaming{names, values};
  for (unsigned i = 0; i < gimple_num_ops(copy); i++)
    walk_tree(gimple_op_ptr(copy, i), rename, &renaming, nullptr);
  if (tree result = gimple_get_lhs(stmt); result && TREE_CODE(result) == SSA_NAME)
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

tree repeat(Builder &builder, gimple *stmt, const std::function<tree(tree)> &value_of) {
  const std::vector<tree> names = names_used_by(stmt);
  std::vector<tree> values;
  values.reserve(names.size());
  for (tree name : names)
    values.push_back(value_of(name));
  return append_speculatively(builder, copy_with(stmt, names, values));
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
    result = at_home(
        [&] { return repeat(builder_, definition, [&](tree name) { return at_entry(name); }); });
  }
  return known_[value] = result;
}

void Inputs::detach(bool opaque) {
  opaque_ = opaque;
  copier_ = nullptr;
  copies_.clear();
}

void Inputs::detach_here() {
  detach(true);
  copier_ = builder_.block();
  builder_.start_block();
}

// VALUE plus a zero that GCC cannot see. It would give a value and a mere copy one register, which
// may be one that it has to save. A small core notices that more than the addition.
tree Inputs::moved(tree value) {
  tree type = TREE_TYPE(value);
  if (!zero_)
    zero_ = builder_.opaque(builder_.copy(sizetype, size_zero_node));
  if (POINTER_TYPE_P(type)) {
    tree made = builder_.assign(POINTER_PLUS_EXPR, type, value, zero_);
    if (SSA_NAME_PTR_INFO(value))
      duplicate_ssa_name_ptr_info(made, SSA_NAME_PTR_INFO(value));
    return made;
  }
  tree wrapping = unsigned_type_for(type);
  return builder_.convert(type,
                          builder_.build(PLUS_EXPR, wrapping, builder_.convert(wrapping, value),
                                         builder_.convert(wrapping, zero_)));
}

tree Inputs::detached(tree value) {
  if (!opaque_ || TREE_CODE(value) != SSA_NAME || TYPE_PRECISION(TREE_TYPE(value)) > BITS_PER_WORD)
    return value;
  if (basic_block block = gimple_bb(SSA_NAME_DEF_STMT(value));
      copier_ && block && block->index >= first_block_)
    return value;
  tree &copy = copies_[value];
  if (!copy && copier_)
    copy = builder_.within(copier_, [&] { return builder_.opaque(value); });
  if (!copy)
    copy = at_home(
        [&] { return builder_.opaque(home_ && is_microcontroller() ? moved(value) : value); });
  return copy;
}

// Behind the guard, the copy keeps what is known of the input, so that loops need no test for
// entry.
tree Inputs::detached_symbol(Variable variable) {
  tree value = symbol(variable);
  tree copy = detached(value);
  if (copy == value || !home_ || !INTEGRAL_TYPE_P(TREE_TYPE(copy)) || SSA_NAME_RANGE_INFO(copy))
    return copy;
  tree type = TREE_TYPE(copy);
  Integer least = least_of(type);
  for (const Affine &fact : lifted_.nest.facts.inequalities())
    if (fact.terms().size() == 1 && fact.coefficient(variable) == 1)
      least = std::max(least, -fact.constant());
  if (least > least_of(type) && least < most_of(type))
    set_range_info(copy,
                   int_range<1>(type, wi::to_wide(constant(type, least)), wi::max_value(type)));
  return copy;
}

tree Inputs::address_of(tree base) {
  if (!DECL_P(base))
    return detached(at_entry(base));
  if (const auto placed = known_.find(base); placed != known_.end())
    return placed->second;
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

// Whether the divisor is positive may not have been tested yet.
tree Inputs::quotient_by_variable(const Symbol &input) {
  tree type = build_nonstandard_integer_type(lifted_.nest.arithmetic.division_bits, 0);
  tree divisor =
      builder_.build(MAX_EXPR, type, evaluate(input.operands[1], type), build_one_cst(type));
  return builder_.build(FLOOR_DIV_EXPR, type, evaluate(input.operands[0], type), divisor);
}

// What LOAD would read OFFSET bytes past PLACE.
tree Inputs::load_like(gimple *load, tree place, const Integer &offset) {
  tree original = reference_of(load);
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(original));
  if (get_object_alignment(original) < TYPE_ALIGN(type))
    type = build_aligned_type(type, get_object_alignment(original));
  if (TREE_CODE(place) != SSA_NAME)
    place = builder_.copy(ptr_type_node, place);
  return builder_.copy(
      TREE_TYPE(gimple_assign_lhs(load)),
      build2(MEM_REF, type, place, constant(reference_alias_ptr_type(original), offset)));
}

const RowTable *Inputs::table_at(tree base) const {
  const std::vector<tree> &objects = lifted_.objects;
  return lifted_.nest.table_of(
      ObjectId(std::find(objects.begin(), objects.end(), base) - objects.begin()));
}

tree Inputs::row_pointer(const RowTable &table, tree place) {
  return load_like(SSA_NAME_DEF_STMT(lifted_.objects[table.rows]), place, 0);
}

tree Inputs::scanned_value(const Scan &scan, tree value, tree place, std::map<tree, tree> &known) {
  if (const auto found = known.find(value); found != known.end())
    return found->second;
  gimple *definition = SSA_NAME_DEF_STMT(value);
  for (const auto &[load, offset] : scan.loads)
    if (load == definition)
      return known[value] = load_like(load, place, offset);
  return known[value] = repeat(builder_, definition,
                               [&](tree name) { return scanned_value(scan, name, place, known); });
}

void Inputs::run_scan(const Scan &scan) {
  const std::vector<Polynomial> &range = lifted_.nest.symbols[scan.least].operands;
  std::map<tree, tree> known;
  for (tree name : scan.invariants)
    known[name] = at_entry(name);
  tree array = address_of(lifted_.objects[scan.object]);
  tree first = evaluate(range[0], sizetype);
  tree last = evaluate(range[1], sizetype);
  tree type = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(TREE_TYPE(scan.value))),
                                             TYPE_UNSIGNED(TREE_TYPE(scan.value)));
  const Register least(builder_, fold_convert(type, TYPE_MAX_VALUE(TREE_TYPE(scan.value))));
  const Register greatest(builder_, fold_convert(type, TYPE_MIN_VALUE(TREE_TYPE(scan.value))));
  class loop *loop = for_each_offset(
      builder_, first, last, constant(sizetype, scan.step), [&](tree offset, basic_block) {
        tree place = builder_.build(POINTER_PLUS_EXPR, ptr_type_node, array, offset);
        tree value = builder_.convert(type, scanned_value(scan, scan.value, place, known));
        least.combine(MIN_EXPR, value);
        greatest.combine(MAX_EXPR, value);
      });
  // The scan of an index is as long as the loop that it serves.
  if (scan.step <= int_size_in_bytes(integer_type_node) && !vectorizer_turned_off()) {
    loop->dont_vectorize = false;
    loop->force_vectorize = cfun->has_force_vectorize_loops = true;
  }
  symbols_[scan.least] = least.get();
  symbols_[scan.greatest] = greatest.get();
}

tree Inputs::compute(Variable variable) {
  const Symbol &it = lifted_.nest.symbols[variable];
  if (it.kind == Symbol::Kind::Derived)
    return quotient(it);
  if (it.origin == Symbol::Origin::Quotient)
    return quotient_by_variable(it);
  if (it.origin == Symbol::Origin::Least)
    return extreme(MIN_EXPR, it.operands);
  if (it.origin == Symbol::Origin::StrayBits) {
    tree mask = evaluate(it.operands[0], sizetype);
    tree size = builder_.build(PLUS_EXPR, sizetype, mask, size_one_node);
    return builder_.build(NE_EXPR, boolean_type_node,
                          builder_.build(BIT_AND_EXPR, sizetype, mask, size), size_zero_node);
  }
  if (it.origin == Symbol::Origin::Rehearsal) {
    symbols_.merge(rehearse(lifted_, builder_));
    return symbols_.at(variable);
  }
  for (const Scan &scan : lifted_.scans)
    if (variable == scan.least || variable == scan.greatest) {
      run_scan(scan);
      return symbols_.at(variable);
    }
  const Input &input = lifted_.inputs.at(variable);
  if (!DECL_P(input.value) && !POINTER_TYPE_P(TREE_TYPE(input.value)))
    return at_entry(input.value);
  tree end = builder_.convert(sizetype, address_of(input.value));
  if (!input.minus)
    return end;
  tree start = builder_.convert(sizetype, address_of(input.minus));
  return builder_.convert(ssizetype, builder_.build(MINUS_EXPR, sizetype, end, start));
}

tree Inputs::symbol(Variable variable) {
  if (const auto found = symbols_.find(variable); found != symbols_.end())
    return found->second;
  tree made = at_home([&] { return compute(variable); });
  return symbols_[variable] = made;
}

tree Inputs::extreme(tree_code code, const std::vector<Polynomial> &values) {
  tree best = evaluate(values[0], wide_type());
  for (std::size_t i = 1; i < values.size(); i++)
    best = builder_.build(code, wide_type(), best, evaluate(values[i], wide_type()));
  return best;
}

tree Inputs::evaluate(const Polynomial &polynomial, tree type,
                      const std::function<tree(const Symbol &)> &counter) {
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
      tree factor = it.kind == Symbol::Kind::Counter || it.kind == Symbol::Kind::StripStart
                        ? counter(it)
                        : detached_symbol(*variable);
      product = builder_.build(MULT_EXPR, type, builder_.convert(type, factor), product);
    }
    sum = builder_.build(PLUS_EXPR, type, sum, product);
  }
  return builder_.build(PLUS_EXPR, type, sum, constant(type, polynomial.constant()));
}

} // namespace cleave
