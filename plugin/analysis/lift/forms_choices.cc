// The forms of values that a test chooses between: clamps, wraps, and Fortran's default stride.
#include "analysis/lift/forms.h"

#include "gcc/blocks.h"

namespace cleave {
namespace {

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

// Whether control comes by INCOMING only after it has taken OUT.
bool comes_through(edge incoming, edge out) {
  return incoming == out ||
         (single_pred_p(out->dest) && dominated_by_p(CDI_DOMINATORS, incoming->src, out->dest));
}

} // namespace

// The first stride of a Fortran array of assumed shape is `x != 0 ? x : 1`, and x is nearly
// always 1. PHI, before the nest, is taken as it is in that case if it belongs to such a choice.
MaybeForm Forms::with_unit_stride(gphi *phi) {
  const auto [taken, stride] = stride_defaulting_to_one(gimple_bb(phi));
  if (!taken || !is_integer(TREE_TYPE(stride)) || !invariants_.holds(stride))
    return std::nullopt;
  MaybeForm form = of(PHI_ARG_DEF_FROM_EDGE(phi, taken), nullptr);
  const Variable variable = symbols_.input({stride, NULL_TREE}, TREE_TYPE(stride));
  // Anything else may be defined on that side only.
  if (!form || form->base || !form->needs.empty() ||
      form->value.variables() != std::vector{variable})
    return std::nullopt;
  form->value = form->value.substituted(variable, 1);
  form->needs.insert(need_within(Polynomial::variable(variable), 1, 1, nullptr));
  return form;
}

// A row that is nonnegative exactly where A CODE B. A counter is taken to meet a constant where it
// starts, and a variable where it ends; the solver has to agree.
std::optional<SignTest> Forms::choosing_row(tree_code code, tree a, tree b, basic_block block) {
  if (!is_integer(TREE_TYPE(a)))
    return std::nullopt;
  if (code != EQ_EXPR && code != NE_EXPR)
    return compare(code, a, b, block);
  MaybeForm gap = difference(a, b, block);
  if (!gap || !nest_.is_plain(gap->value))
    return std::nullopt;
  int rises = 0;
  bool meets_variable = false;
  for (const auto &[monomial, coefficient] : gap->value.terms())
    if (nest_.loops_in(Polynomial::term(monomial, 1)))
      rises = coefficient.sign();
    else
      meets_variable |= !monomial.empty();
  gap->value = gap->value * Polynomial(meets_variable ? -rises : rises);
  gap->needs.insert(need_within(gap->value, 0, most_of(long_long_unsigned_type_node), block,
                                Need::Kind::ProvedRange));
  gap->value = code == EQ_EXPR ? -gap->value : gap->value - Polynomial(1);
  return SignTest{*gap, false};
}

// An invariant test gives no form: its result is better taken as an input.
MaybeForm Forms::choose(const std::optional<SignTest> &test, MaybeForm chosen,
                        const MaybeForm &other) {
  if (!test || !chosen || !other || chosen->base != other->base ||
      symbols_.table_at(chosen->base) || !nest_.loops_in(test->form.value))
    return std::nullopt;
  for (const Form *part : std::initializer_list<const Form *>{&test->form, &*chosen, &*other})
    if (nest_.has_symbol(part->value, Symbol::Kind::Element))
      return std::nullopt;
  chosen->value =
      Polynomial::variable(symbols_.piecewise(test->form.value, chosen->value, other->value));
  chosen->exact &= other->exact;
  chosen->add_needs(test->form);
  chosen->add_needs(*other);
  return chosen;
}

MaybeForm Forms::of_extreme(const Operation &operation, basic_block block) {
  if (!region_.contains(block) || !is_integer(operation.type))
    return std::nullopt;
  const auto &[a, b, c, d] = operation.operands;
  if (operation.kind == Operation::Kind::Absolute) {
    const MaybeForm value = exact(a, block);
    // Unless it is unsigned, a result that wraps is negative for the least operand.
    if (!value ||
        (operation.overflow != Operation::Overflow::Undefined && !TYPE_UNSIGNED(operation.type)))
      return std::nullopt;
    Form negation = *value;
    negation.value = -negation.value;
    return choose(SignTest{*value, false}, value, negation);
  }
  if (operation.kind == Operation::Kind::Select) {
    const std::optional<SignTest> test = choosing_row(operation.comparison, a, b, block);
    MaybeForm chosen = test ? of(c, block) : std::nullopt;
    return choose(test, chosen, chosen ? of(d, block) : std::nullopt);
  }
  const std::optional<SignTest> test =
      compare(operation.kind == Operation::Kind::Minimum ? LE_EXPR : GE_EXPR, a, b, block);
  MaybeForm chosen = test ? exact(a, block) : std::nullopt;
  return choose(test, chosen, chosen ? exact(b, block) : std::nullopt);
}

// The value of PHI when control has come from TOP by one of ARRIVING.
MaybeForm Forms::of_join(gphi *phi, basic_block top, const std::vector<edge> &arriving) {
  if (arriving.size() == 1 && region_.loop_left_by(arriving[0]) == none)
    return of(PHI_ARG_DEF_FROM_EDGE(phi, arriving[0]), arriving[0]->src);
  const gcond *test = test_ending(top);
  if (arriving.size() < 2 || !test || top->loop_father != gimple_bb(phi)->loop_father)
    return std::nullopt;
  std::array<edge, 2> outs{};
  extract_true_false_edges_from_block(top, &outs[0], &outs[1]);
  std::array<std::vector<edge>, 2> sides;
  for (edge incoming : arriving) {
    if (!comes_through(incoming, outs[0]) && !comes_through(incoming, outs[1]))
      return std::nullopt;
    sides[comes_through(incoming, outs[1])].push_back(incoming);
  }
  const std::optional<SignTest> row =
      choosing_row(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test), top);
  MaybeForm chosen = row ? of_join(phi, outs[0]->dest, sides[0]) : std::nullopt;
  return choose(row, chosen, chosen ? of_join(phi, outs[1]->dest, sides[1]) : std::nullopt);
}

} // namespace cleave
