#include "analysis/lift/forms.h"

#include "gcc/blocks.h"
#include "gcc/integers.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

// Beyond these a value is no subscript that anyone wrote, and counts as an input if it can.
constexpr unsigned most_depth = 48;
constexpr unsigned most_degree = 5;
constexpr std::size_t most_terms = 24;
constexpr long largest_plain_factor = 1 << 20;

// VALUE with each coefficient as near to zero as it can be modulo 2^BITS.
Polynomial reduced(const Polynomial &value, unsigned bits) {
  const Integer half = Integer::power_of_two(bits - 1);
  Polynomial result;
  for (const auto &[monomial, coefficient] : value.terms())
    result += Polynomial::term(monomial, floor_mod(coefficient + half, half * 2) - half);
  return result;
}

bool is_integer(tree type) { return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64; }

bool is_pointer(tree type) {
  return POINTER_TYPE_P(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type)));
}

// If JOIN computes `x != 0 ? x : 1`, the edge on which it takes x, and x.
std::pair<edge, tree> stride_defaulting_to_one(basic_block join) {
  const gcond *test = test_ending(get_immediate_dominator(CDI_DOMINATORS, join));
  if (EDGE_COUNT(join->preds) != 2 || !test || !integer_zerop(gimple_cond_rhs(test)) ||
      (gimple_cond_code(test) != NE_EXPR && gimple_cond_code(test) != EQ_EXPR))
    return {};
  edge when_true = nullptr;
  edge when_false = nullptr;
  if (!extract_true_false_controlled_edges(gimple_bb(test), join, &when_true, &when_false))
    return {};
  if (gimple_cond_code(test) == EQ_EXPR)
    std::swap(when_true, when_false);
  for (gphi_iterator it = gsi_start_phis(join); !gsi_end_p(it); gsi_next(&it))
    if (PHI_ARG_DEF_FROM_EDGE(it.phi(), when_true) == gimple_cond_lhs(test) &&
        integer_onep(PHI_ARG_DEF_FROM_EDGE(it.phi(), when_false)))
      return {when_true, gimple_cond_lhs(test)};
  return {};
}

void merge_needs(Form &form, const Form &other) {
  form.needs.insert(other.needs.begin(), other.needs.end());
}

} // namespace

Integer least_of(tree type) { return integer_of(wi::min_value(type), TYPE_SIGN(type)); }
Integer most_of(tree type) { return integer_of(wi::max_value(type), TYPE_SIGN(type)); }

MaybeForm Forms::of(tree expression, basic_block block) {
  tree type = TREE_TYPE(expression);
  if (!is_integer(type) && !is_pointer(type))
    return std::nullopt;
  const tree_code code = TREE_CODE(expression);
  if (code == SSA_NAME)
    return of_name(expression);
  if (code == INTEGER_CST)
    return is_integer(type) ? MaybeForm(Form{integer_of(expression), NULL_TREE, true, {}})
                            : std::nullopt;
  if (code == ADDR_EXPR)
    return address(TREE_OPERAND(expression, 0), block);
  if (!UNARY_CLASS_P(expression) && !BINARY_CLASS_P(expression))
    return std::nullopt;
  MaybeForm form =
      of_operation(code, type, TREE_OPERAND(expression, 0),
                   BINARY_CLASS_P(expression) ? TREE_OPERAND(expression, 1) : NULL_TREE, block);
  // An expression that GCC built for its own use, unlike a statement that ran, may overflow.
  if (form && !CONVERT_EXPR_CODE_P(code))
    form->exact = false;
  return form;
}

MaybeForm Forms::exact(tree expression, basic_block block) {
  MaybeForm form = of(expression, block);
  if (!form || form->exact)
    return form;
  const auto &terms = form->value.terms();
  const bool scrambled = std::any_of(terms.begin(), terms.end(), [](const auto &term) {
    return abs(term.second) > largest_plain_factor;
  });
  if (scrambled && TREE_CODE(expression) == SSA_NAME && invariants_.holds(expression))
    return as_input(expression);
  make_exact(*form, TREE_TYPE(expression), block);
  return form;
}

void Forms::make_exact(Form &form, tree type, basic_block block) {
  form.exact = true;
  if (form.value.is_constant()) {
    const Integer least = least_of(type);
    form.value = floor_mod(form.value.constant() - least, most_of(type) - least + 1) + least;
    return;
  }
  form.needs.insert(need_within(form.value, least_of(type), most_of(type), block));
}

unsigned Forms::need_within(const Polynomial &value, const Integer &least, const Integer &most,
                            basic_block block) {
  for (unsigned id = 0; id < needs_.size(); id++)
    if (const Need &it = needs_[id];
        !it.load && it.block == block && it.least == least && it.most == most && it.value == value)
      return id;
  needs_.push_back({value, least, most, block, nullptr});
  return needs_.size() - 1;
}

Needs Forms::needs_of(tree value) {
  Needs needs;
  for (gimple *load : invariants_.loads_under(value)) {
    const auto same = std::find_if(needs_.begin(), needs_.end(),
                                   [&](const Need &need) { return need.load == load; });
    needs.insert(same - needs_.begin());
    if (same == needs_.end())
      needs_.push_back({{}, 0, 0, nullptr, load});
  }
  return needs;
}

MaybeForm Forms::of_name(tree name) {
  const auto [entry, fresh] = known_.try_emplace(SSA_NAME_VERSION(name));
  if (!fresh)
    return entry->second;
  gimple *definition = SSA_NAME_DEF_STMT(name);
  basic_block block = gimple_bb(definition);
  const bool inside = lifted_.region.defines(name);
  MaybeForm form;
  if (depth_++ < most_depth && (!inside || lifted_.region.find(block))) {
    if (auto *phi = dyn_cast<gphi *>(definition))
      form = inside ? of_phi(phi) : with_unit_stride(phi);
    else if (gimple_assign_single_p(definition))
      form = gimple_vuse(definition) ? std::nullopt : of(gimple_assign_rhs1(definition), block);
    else if (is_gimple_assign(definition))
      form = of_operation(gimple_assign_rhs_code(definition), TREE_TYPE(name),
                          gimple_assign_rhs1(definition), gimple_assign_rhs2(definition), block);
  }
  depth_--;
  if (!form || form->value.degree() > most_degree || form->value.terms().size() > most_terms)
    form = as_input(name);
  return entry->second = form;
}

MaybeForm Forms::as_input(tree name) {
  if (!invariants_.holds(name))
    return std::nullopt;
  if (POINTER_TYPE_P(TREE_TYPE(name)))
    return Form{{}, name, false, needs_of(name)};
  return Form{Polynomial::variable(input({name, NULL_TREE}, TREE_TYPE(name))), NULL_TREE, true,
              needs_of(name)};
}

Variable Forms::input(const Input &value, tree type) {
  for (const auto &[variable, known] : lifted_.inputs)
    if (known.value == value.value && known.minus == value.minus)
      return variable;
  Symbol symbol;
  symbol.name = tree_text(value.value) + (value.minus ? "-" + tree_text(value.minus) : "");
  symbol.least = least_of(type);
  symbol.most = most_of(type);
  // The range of a name inside the nest holds only under the branches above it there.
  if (!value.minus && !lifted_.region.defines(value.value))
    if (const auto bounds = recorded_bounds(value.value)) {
      symbol.least = integer_of(bounds->first, TYPE_SIGN(type));
      symbol.most = integer_of(bounds->second, TYPE_SIGN(type));
    }
  lifted_.nest.symbols.push_back(symbol);
  lifted_.inputs[lifted_.nest.symbols.size() - 1] = value;
  return lifted_.nest.symbols.size() - 1;
}

MaybeForm Forms::of_phi(gphi *phi) {
  basic_block block = gimple_bb(phi);
  if (edge sole = lifted_.region.sole_edge(phi)) {
    tree argument = PHI_ARG_DEF_FROM_EDGE(phi, sole);
    const LoopId left = lifted_.region.loop_left_by(sole);
    return left == none ? of(argument, block) : at_exit(argument, left);
  }
  MaybeForm form = block == block->loop_father->header ? induction(phi) : std::nullopt;
  tree type = TREE_TYPE(gimple_phi_result(phi));
  if (form && is_integer(type) && TYPE_OVERFLOW_UNDEFINED(type))
    make_exact(*form, type, block);
  return form;
}

// The first stride of a Fortran array of assumed shape is `x != 0 ? x : 1`, and x is nearly
// always 1. PHI, before the nest, is taken as it is in that case if it belongs to such a choice.
MaybeForm Forms::with_unit_stride(gphi *phi) {
  const auto [taken, stride] = stride_defaulting_to_one(gimple_bb(phi));
  if (!taken || !is_integer(TREE_TYPE(stride)) || !invariants_.holds(stride))
    return std::nullopt;
  MaybeForm form = of(PHI_ARG_DEF_FROM_EDGE(phi, taken), nullptr);
  const Variable variable = input({stride, NULL_TREE}, TREE_TYPE(stride));
  // Anything else may be defined on that side only.
  if (!form || form->base || !form->needs.empty() ||
      form->value.variables() != std::vector{variable})
    return std::nullopt;
  form->value = form->value.substituted(variable, 1);
  form->needs.insert(need_within(Polynomial::variable(variable), 1, 1, nullptr));
  return form;
}

MaybeForm Forms::at_exit(tree value, LoopId loop) {
  MaybeForm form =
      closed_ & only(loop) ? of(value, lifted_.region.loops[loop].exit->src) : std::nullopt;
  const Loop &model = lifted_.nest.loops[loop];
  if (form)
    form->value = form->value.substituted(model.counter, lifted_.nest.expand(model.upper));
  return form;
}

MaybeForm Forms::step(gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  tree type = TREE_TYPE(gimple_phi_result(phi));
  if (!is_integer(type) && !is_pointer(type))
    return std::nullopt;
  tree evolution = analyze_scalar_evolution(loop, gimple_phi_result(phi));
  if (TREE_CODE(evolution) != POLYNOMIAL_CHREC || get_chrec_loop(evolution) != loop)
    return std::nullopt;
  MaybeForm form = of(CHREC_RIGHT(evolution), loop_preheader_edge(loop)->src);
  if (!form || form->base || lifted_.nest.loops_in(form->value) ||
      TYPE_PRECISION(TREE_TYPE(CHREC_RIGHT(evolution))) != TYPE_PRECISION(type))
    return std::nullopt;
  // The guard cannot vouch for what a peeled iteration loaded.
  if (lifted_.peeled && std::any_of(form->needs.begin(), form->needs.end(), [&](unsigned id) {
        return needs_[id].load && invariants_.exposed(needs_[id].load);
      }))
    return std::nullopt;
  form->value = reduced(form->value, TYPE_PRECISION(type));
  return form;
}

// PHI as what its next value was one iteration earlier. That is right for the first iteration too
// if the first value fits, as it does when GCC has put a conversion of a counter into a PHI, or if
// the iterations for which it does not are peeled.
MaybeForm Forms::previous_value(gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  const Loop &model = lifted_.nest.loops[lifted_.region.find(loop->header)->loop];
  tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
  MaybeForm form;
  if (!lifted_.peeled)
    form = of(next, loop->latch);
  else if (trailing_distance(phi).value_or(none) <= lifted_.peeled)
    form = induction(as_a<gphi *>(SSA_NAME_DEF_STMT(next)));
  if (!form)
    return std::nullopt;
  form->value =
      form->value.substituted(model.counter, Polynomial::variable(model.counter) - Polynomial(1));
  form->exact = false;
  if (lifted_.peeled)
    return form;
  edge entry = loop_preheader_edge(loop);
  const MaybeForm first = of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src);
  if (!first || first->base != form->base ||
      first->value != form->value.substituted(model.counter, lifted_.nest.expand(model.lower)))
    return std::nullopt;
  merge_needs(*form, *first);
  return form;
}

MaybeForm Forms::induction(gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  const Loop &model = lifted_.nest.loops[lifted_.region.find(loop->header)->loop];
  const Polynomial counter = Polynomial::variable(model.counter);
  const MaybeForm stride = step(phi);
  if (!stride)
    return previous_value(phi);
  edge entry = loop_preheader_edge(loop);
  MaybeForm form = of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src);
  if (!form)
    return std::nullopt;
  const Polynomial first = lifted_.nest.expand(model.lower) - Polynomial(long{lifted_.peeled});
  form->value = reduced(form->value + stride->value * (counter - first),
                        TYPE_PRECISION(TREE_TYPE(gimple_phi_result(phi))));
  form->exact = false;
  merge_needs(*form, *stride);
  return form;
}

std::optional<unsigned> trailing_distance(gphi *phi) {
  constexpr unsigned farthest = 4;
  class loop *loop = gimple_bb(phi)->loop_father;
  for (unsigned distance = 0; distance <= farthest; distance++) {
    tree name = gimple_phi_result(phi);
    if (!is_integer(TREE_TYPE(name)) && !POINTER_TYPE_P(TREE_TYPE(name)))
      break;
    if (TREE_CODE(analyze_scalar_evolution(loop, name)) == POLYNOMIAL_CHREC)
      return distance ? std::optional(distance) : std::nullopt;
    tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
    phi = TREE_CODE(next) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(next)) : nullptr;
    if (!phi || gimple_bb(phi) != loop->header)
      break;
  }
  return std::nullopt;
}

MaybeForm Forms::of_operation(tree_code code, tree type, tree first, tree second,
                              basic_block block) {
  switch (code) {
  CASE_CONVERT:
    return of_conversion(type, first, block);
  case EXACT_DIV_EXPR:
    return of_exact_division(first, second, block);
  case POINTER_DIFF_EXPR:
    return difference(first, second, block);
  case LSHIFT_EXPR:
    if (!tree_fits_uhwi_p(second) || tree_to_uhwi(second) >= TYPE_PRECISION(type))
      return std::nullopt;
    [[fallthrough]];
  case PLUS_EXPR:
  case POINTER_PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
  case NEGATE_EXPR:
  case BIT_NOT_EXPR:
    return of_arithmetic(code, type, first, second, block);
  default:
    return std::nullopt;
  }
}

MaybeForm Forms::of_arithmetic(tree_code code, tree type, tree first, tree second,
                               basic_block block) {
  MaybeForm form = of(first, block);
  const MaybeForm other = second ? of(second, block) : Form{};
  if (!form || !other || other->base || (form->base && code != POINTER_PLUS_EXPR))
    return std::nullopt;
  if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
    form->value += other->value;
  else if (code == MINUS_EXPR)
    form->value -= other->value;
  else if (code == MULT_EXPR)
    form->value = form->value * other->value;
  else if (code == LSHIFT_EXPR)
    form->value = form->value * Polynomial(Integer::power_of_two(tree_to_uhwi(second)));
  else
    form->value = -form->value - Polynomial(code == BIT_NOT_EXPR ? 1 : 0);
  merge_needs(*form, *other);
  form->exact &=
      other->exact && code != LSHIFT_EXPR && !form->base && TYPE_OVERFLOW_UNDEFINED(type);
  if (!form->exact)
    form->value = reduced(form->value, TYPE_PRECISION(type));
  return form;
}

MaybeForm Forms::of_conversion(tree type, tree operand, basic_block block) {
  tree from = TREE_TYPE(operand);
  if (POINTER_TYPE_P(type) || !is_integer(from))
    return POINTER_TYPE_P(type) && useless_type_conversion_p(type, from) ? of(operand, block)
                                                                         : std::nullopt;
  const bool widens = TYPE_PRECISION(type) > TYPE_PRECISION(from);
  MaybeForm form = widens ? exact(operand, block) : of(operand, block);
  if (!form)
    return std::nullopt;
  form->exact &= least_of(type) <= least_of(from) && most_of(from) <= most_of(type);
  if (!form->exact)
    form->value = reduced(form->value, TYPE_PRECISION(type));
  return form;
}

MaybeForm Forms::of_exact_division(tree dividend, tree divisor, basic_block block) {
  MaybeForm form = exact(dividend, block);
  if (!form || TREE_CODE(divisor) != INTEGER_CST || integer_zerop(divisor))
    return std::nullopt;
  Polynomial quotient;
  for (const auto &[monomial, coefficient] : form->value.terms()) {
    if (floor_mod(coefficient, integer_of(divisor)) != 0)
      return std::nullopt;
    quotient += Polynomial::term(monomial, floor_div(coefficient, integer_of(divisor)));
  }
  form->value = quotient;
  return form;
}

MaybeForm Forms::address(tree reference, basic_block block) {
  poly_int64 bits;
  poly_int64 position;
  tree offset = NULL_TREE;
  machine_mode mode = VOIDmode;
  int is_unsigned = 0;
  int reversed = 0;
  int is_volatile = 0;
  tree base = get_inner_reference(reference, &bits, &position, &offset, &mode, &is_unsigned,
                                  &reversed, &is_volatile);
  HOST_WIDE_INT bit = 0;
  if (reversed || !position.is_constant(&bit) || bit % BITS_PER_UNIT ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
    return std::nullopt;

  MaybeForm form;
  // The offset of a MEM_REF may depend on the length of the target's vectors.
  if (TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 1)) == INTEGER_CST) {
    form = of(TREE_OPERAND(base, 0), block);
    if (form)
      form->value += Polynomial(integer_of(TREE_OPERAND(base, 1)));
  } else if (VAR_P(base) && !DECL_HARD_REGISTER(base) && !DECL_HAS_VALUE_EXPR_P(base) &&
             !DECL_THREAD_LOCAL_P(base)) {
    form = Form{{}, base, false, {}};
  }
  const MaybeForm moved = offset ? of(offset, block) : Form{};
  if (!form || !moved || TYPE_PRECISION(sizetype) != TYPE_PRECISION(ptr_type_node))
    return std::nullopt;
  form->value = reduced(form->value + moved->value + Polynomial(long{bit / BITS_PER_UNIT}),
                        TYPE_PRECISION(sizetype));
  merge_needs(*form, *moved);
  return form;
}

MaybeForm Forms::difference(tree a, tree b, basic_block block) {
  const bool pointers = POINTER_TYPE_P(TREE_TYPE(a));
  MaybeForm form = pointers ? of(a, block) : exact(a, block);
  const MaybeForm other = pointers ? of(b, block) : exact(b, block);
  if (!form || !other)
    return std::nullopt;
  form->value -= other->value;
  merge_needs(*form, *other);
  if (!pointers)
    return form;
  // Pointers that are compared or subtracted are into one object, so less than half the address
  // space apart.
  if (form->base != other->base)
    form->value += Polynomial::variable(input({form->base, other->base}, ssizetype));
  form->base = NULL_TREE;
  make_exact(*form, ssizetype, block);
  return form;
}

} // namespace cleave
