#include "analysis/lift/forms.h"

#include "analysis/lift/effects.h"
#include "gcc/integers.h"

namespace cleave {
namespace {

// Beyond these a value is no subscript that anyone wrote, and counts as an input if it can.
constexpr unsigned most_depth = 48;
constexpr unsigned most_degree = 5;
constexpr std::size_t most_terms = 24;
constexpr std::size_t most_choices = 4;
constexpr long largest_plain_factor = 1 << 20;

// What OPERATION divides by, if that is a positive constant.
std::optional<Integer> divisor_of(const Operation &operation) {
  const bool divides = operation.kind == Operation::Kind::Quotient ||
                       operation.kind == Operation::Kind::ExactQuotient;
  if ((!divides && operation.kind != Operation::Kind::ShiftRight) ||
      TREE_CODE(operation.second()) != INTEGER_CST)
    return std::nullopt;
  const Integer second = integer_of(operation.second());
  if (!divides)
    return Integer::power_of_two(second.to_long());
  return second > 0 ? std::optional(second) : std::nullopt;
}

} // namespace

Polynomial reduced(const Polynomial &value, unsigned bits) {
  const Integer half = Integer::power_of_two(bits - 1);
  Polynomial result;
  for (const auto &[monomial, coefficient] : value.terms())
    result += Polynomial::term(monomial, floor_mod(coefficient + half, half * 2) - half);
  return result;
}

MaybeForm Forms::of(tree expression, basic_block block) {
  tree type = TREE_TYPE(expression);
  if (!is_readable(expression) || (!is_integer(type) && !POINTER_TYPE_P(type)))
    return std::nullopt;
  const tree_code code = TREE_CODE(expression);
  if (code == SSA_NAME)
    return of_name(expression);
  if (code == INTEGER_CST)
    return is_integer(type) ? MaybeForm(Form{integer_of(expression), NULL_TREE, true, {}})
                            : std::nullopt;
  if (code == ADDR_EXPR)
    return address(TREE_OPERAND(expression, 0), block);
  const std::optional<Operation> operation = read_operation(expression);
  MaybeForm form = operation ? of_operation(*operation, block) : std::nullopt;
  // An expression that GCC built for its own use, unlike a statement that ran, may overflow.
  if (form && operation->kind != Operation::Kind::Convert)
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

unsigned Forms::need_for(const Need &need) {
  const auto key = [](const Need &it) {
    return std::tie(it.kind, it.block, it.load, it.subject, it.least, it.most, it.value);
  };
  const std::size_t id = std::find_if(needs_.begin(), needs_.end(),
                                      [&](const Need &it) { return key(it) == key(need); }) -
                         needs_.begin();
  if (id == needs_.size())
    needs_.push_back(need);
  return id;
}

unsigned Forms::need_within(const Polynomial &value, const Integer &least, const Integer &most,
                            basic_block block, Need::Kind kind) {
  return need_for({kind, value, least, most, block, nullptr, NULL_TREE, {}});
}

Needs Forms::needs_of(tree value) {
  Needs needs;
  for (gimple *load : invariants_.loads_under(value))
    if (invariants_.holds(gimple_get_lhs(load)))
      needs.insert(need_for({Need::Kind::Preload, {}, 0, 0, nullptr, load, NULL_TREE, {}}));
  return needs;
}

MaybeForm Forms::of_name(tree name) {
  const auto [entry, fresh] = known_.try_emplace(SSA_NAME_VERSION(name));
  if (!fresh)
    return entry->second;
  const bool can_run = !region_.defines(name) || region_.find(gimple_bb(SSA_NAME_DEF_STMT(name)));
  MaybeForm form = depth_++ < most_depth && can_run ? of_definition(name) : std::nullopt;
  if (!form || form->value.degree() > most_degree || form->value.terms().size() > most_terms ||
      piecewise_symbols(nest_, form->value).size() > most_choices)
    form = as_input(name);
  if (!form && can_run)
    form = as_rehearsed(name);
  if (!form && depth_ < most_depth && can_run)
    form = as_element(name);
  depth_--;
  return entry->second = form;
}

MaybeForm Forms::of_definition(tree name) {
  gimple *definition = SSA_NAME_DEF_STMT(name);
  const bool inside = region_.defines(name);
  if (auto *phi = dyn_cast<gphi *>(definition))
    return inside ? of_phi(phi) : with_unit_stride(phi);
  if (const Ring *ring = region_.ring_at(name))
    return of_ring(*ring);
  if (const Cursor *cursor = cursor_of(cursors_, definition)) {
    MaybeForm form = of_cursor(*cursor, definition);
    if (form && is_integer(TREE_TYPE(name)) && TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(name)))
      make_exact(*form, TREE_TYPE(name), gimple_bb(definition));
    return form;
  }
  if (inside && is_access(definition) && POINTER_TYPE_P(TREE_TYPE(name)))
    return invariants_.holds(name) ? std::nullopt : as_row(definition);
  const std::optional<Operation> operation = read_operation(name);
  return operation ? of_operation(*operation, gimple_bb(definition)) : std::nullopt;
}

MaybeForm Forms::as_input(tree name) {
  if (!invariants_.holds(name))
    return std::nullopt;
  if (POINTER_TYPE_P(TREE_TYPE(name)))
    return Form{{}, name, false, needs_of(name)};
  const std::size_t known = nest_.symbols.size();
  const Polynomial input = Polynomial::variable(symbols_.input({name, NULL_TREE}, TREE_TYPE(name)));
  if (nest_.symbols.size() > known && !region_.defines(name) && depth_ < most_depth)
    relate_input(name, input);
  return Form{input, NULL_TREE, true, needs_of(name)};
}

// Tells the solver that INPUT, which stands for NAME, is a quotient or an extreme of other inputs,
// so that `a[i]` and `a[n - 1 - i]` are apart for i below n / 2.
void Forms::relate_input(tree name, const Polynomial &input) {
  const std::optional<Operation> operation = read_operation(name);
  // GCC may have hoisted an exact division to where it leaves a remainder, and gives anything.
  if (!operation || operation->kind == Operation::Kind::ExactQuotient)
    return;
  const auto value_of = [&](tree operand) -> std::optional<Polynomial> {
    const MaybeForm form = of(operand, nullptr);
    return form && form->exact && form->needs.empty() ? std::optional(form->value) : std::nullopt;
  };
  if (operation->kind == Operation::Kind::Minimum || operation->kind == Operation::Kind::Maximum)
    for (tree operand : *operation)
      if (const std::optional<Polynomial> value = value_of(operand))
        symbols_.add_fact(operation->kind == Operation::Kind::Minimum ? *value - input
                                                                      : input - *value);
  const std::optional<Integer> divisor = divisor_of(*operation);
  if (const auto dividend = divisor ? value_of(operation->first()) : std::nullopt) {
    const bool rounds_down =
        operation->kind == Operation::Kind::ShiftRight || TYPE_UNSIGNED(operation->type);
    const Polynomial remainder = *dividend - input * Polynomial(*divisor);
    symbols_.add_fact(Polynomial(*divisor - 1) - remainder);
    symbols_.add_fact(remainder + Polynomial(rounds_down ? 0 : *divisor - 1));
  }
}

MaybeForm Forms::of_operation(const Operation &operation, basic_block block) {
  switch (operation.kind) {
  case Operation::Kind::Copy:
    return of(operation.first(), block);
  case Operation::Kind::Convert:
    return of_conversion(operation, block);
  case Operation::Kind::Sum:
  case Operation::Kind::Offset:
  case Operation::Kind::Product:
    return of_arithmetic(operation, block, false);
  case Operation::Kind::Distance:
    return difference(operation.first(), operation.second(), block);
  case Operation::Kind::Quotient:
  case Operation::Kind::ExactQuotient:
  case Operation::Kind::ShiftRight:
    return of_division(operation, block);
  case Operation::Kind::Absolute:
  case Operation::Kind::Minimum:
  case Operation::Kind::Maximum:
  case Operation::Kind::Select:
    return of_extreme(operation, block);
  default:
    return std::nullopt;
  }
}

// With EXACTLY, the result on unbounded integers.
MaybeForm Forms::of_arithmetic(const Operation &operation, basic_block block, bool exactly) {
  const auto read = [&](tree operand) {
    return exactly || operation.widens(operand) ? exact(operand, block) : of(operand, block);
  };
  MaybeForm form = read(operation.first());
  const MaybeForm other = operation.second() ? read(operation.second()) : Form{};
  if (!form || !other || other->base || (form->base && operation.kind != Operation::Kind::Offset))
    return std::nullopt;
  if (operation.kind == Operation::Kind::Offset)
    form->value += other->value;
  else if (operation.kind == Operation::Kind::Product)
    form->value = form->value * other->value;
  else
    form->value = form->value * Polynomial(operation.factors[0]) +
                  other->value * Polynomial(operation.factors[1]) + Polynomial(operation.constant);
  form->add_needs(*other);
  if (exactly)
    return form;
  const bool fits =
      operation.overflow == Operation::Overflow::Undefined ||
      (operation.overflow == Operation::Overflow::Impossible && !TYPE_UNSIGNED(operation.type));
  form->exact &= other->exact && !form->base && fits;
  if (!form->exact)
    form->value = reduced(form->value, TYPE_PRECISION(operation.type));
  return form;
}

MaybeForm Forms::without_overflow(const Operation &operation, basic_block block) {
  MaybeForm form =
      is_integer(operation.type) ? of_arithmetic(operation, block, true) : std::nullopt;
  if (form)
    form->needs.insert(
        need_within(form->value, least_of(operation.type), most_of(operation.type), block));
  return form;
}

MaybeForm Forms::of_conversion(const Operation &operation, basic_block block) {
  tree operand = operation.first();
  if (POINTER_TYPE_P(operation.type) || !is_integer(TREE_TYPE(operand)))
    return POINTER_TYPE_P(operation.type) &&
                   useless_type_conversion_p(operation.type, TREE_TYPE(operand))
               ? of(operand, block)
               : std::nullopt;
  MaybeForm form = operation.widens(operand) ? exact(operand, block) : of(operand, block);
  if (!form)
    return std::nullopt;
  form->exact &= operation.overflow == Operation::Overflow::Impossible;
  if (!form->exact)
    form->value = reduced(form->value, TYPE_PRECISION(operation.type));
  return form;
}

// The divisor must divide every term but the constant, as in (4 * i + 2) >> 2.
MaybeForm Forms::of_division(const Operation &operation, basic_block block) {
  const std::optional<Integer> divisor = divisor_of(operation);
  MaybeForm form = divisor ? exact(operation.first(), block) : std::nullopt;
  if (!form)
    return std::nullopt;
  const bool rounds_down =
      operation.kind == Operation::Kind::ShiftRight || TYPE_UNSIGNED(operation.type);
  Polynomial quotient;
  for (const auto &[monomial, coefficient] : form->value.terms()) {
    if (floor_mod(coefficient, *divisor) != 0 && !(monomial.empty() && rounds_down))
      return std::nullopt;
    quotient += Polynomial::term(monomial, floor_div(coefficient, *divisor));
  }
  // An invariant quotient is better taken as an input, which cannot wrap.
  if (operation.kind != Operation::Kind::ExactQuotient && !nest_.loops_in(quotient))
    return std::nullopt;
  form->value = quotient;
  return form;
}

MaybeForm Forms::remainder(Form form, const Integer &divisor) {
  Polynomial rest;
  for (const auto &[monomial, coefficient] : form.value.terms())
    rest += Polynomial::term(monomial, floor_mod(coefficient, divisor));
  if (nest_.loops_in(rest))
    return std::nullopt;
  form.value =
      rest.is_constant() ? rest : rest - symbols_.floor(rest, divisor) * Polynomial(divisor);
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
      form->value += Polynomial(signed_integer_of(TREE_OPERAND(base, 1)));
  } else if (VAR_P(base) && !DECL_HARD_REGISTER(base) && !DECL_HAS_VALUE_EXPR_P(base) &&
             !DECL_THREAD_LOCAL_P(base)) {
    form = Form{{}, base, false, {}};
  }
  const MaybeForm moved = offset ? of(offset, block) : Form{};
  if (!form || !moved || TYPE_PRECISION(sizetype) != TYPE_PRECISION(ptr_type_node))
    return std::nullopt;
  form->value = reduced(form->value + moved->value + Polynomial(long{bit / BITS_PER_UNIT}),
                        TYPE_PRECISION(sizetype));
  form->add_needs(*moved);
  return form;
}

MaybeForm Forms::as_integer(tree pointer, basic_block block) {
  MaybeForm form = of(pointer, block);
  if (!form || symbols_.table_at(form->base))
    return std::nullopt;
  form->value += Polynomial::variable(symbols_.input({form->base, NULL_TREE}, sizetype));
  form->base = NULL_TREE;
  make_exact(*form, sizetype, block);
  return form;
}

MaybeForm Forms::difference(tree a, tree b, basic_block block) {
  const bool pointers = POINTER_TYPE_P(TREE_TYPE(a));
  MaybeForm form = pointers ? of(a, block) : exact(a, block);
  const MaybeForm other = pointers ? of(b, block) : exact(b, block);
  if (!form || !other)
    return std::nullopt;
  form->value -= other->value;
  form->add_needs(*other);
  if (!pointers)
    return form;
  // Nothing is known of the distance between two rows.
  for (tree base : {form->base, other->base})
    if (const RowTable *table = symbols_.table_at(base);
        table && (form->base != other->base || form->value.mentions(table->pitch)))
      return std::nullopt;
  // Pointers that are compared or subtracted are into one object, so less than half the address
  // space apart.
  if (form->base != other->base)
    form->value += Polynomial::variable(symbols_.input({form->base, other->base}, ssizetype));
  form->base = NULL_TREE;
  make_exact(*form, ssizetype, block);
  return form;
}

std::optional<SignTest> Forms::compare(tree_code code, tree a, tree b, basic_block block) {
  MaybeForm form = difference(a, b, block);
  if (!form)
    return std::nullopt;
  if (code == LT_EXPR || code == LE_EXPR)
    form->value = -form->value;
  if (code == LT_EXPR || code == GT_EXPR)
    form->value -= Polynomial(1);
  return SignTest{*form, code == NE_EXPR};
}

} // namespace cleave
