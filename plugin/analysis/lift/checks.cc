#include "analysis/lift/checks.h"

#include "gcc/integers.h"

namespace cleave {
namespace {

using Demands = std::optional<std::vector<SignTest>>;

// Only that the needs of FORM are met.
SignTest needs_alone(const Form &form) { return {{{}, NULL_TREE, true, form.needs}, false}; }

Demands index_in_bounds(const gcall *call, Forms &forms) {
  const MaybeForm index = forms.exact(gimple_call_arg(call, 1), gimple_bb(call));
  const std::optional<SignTest> below =
      forms.compare(sanitizer_bound_is_exclusive ? LT_EXPR : LE_EXPR, gimple_call_arg(call, 1),
                    gimple_call_arg(call, 2), gimple_bb(call));
  if (!index || !below)
    return std::nullopt;
  return std::vector<SignTest>{{*index, false}, *below};
}

Demands pointer_does_not_wrap(const gcall *call, Forms &forms) {
  MaybeForm sum = forms.as_integer(gimple_call_arg(call, 0), gimple_bb(call));
  MaybeForm offset = forms.of(gimple_call_arg(call, 1), gimple_bb(call));
  if (!sum || !offset)
    return std::nullopt;
  offset->value = reduced(offset->value, TYPE_PRECISION(sizetype));
  forms.make_exact(*offset, ssizetype, gimple_bb(call));
  sum->value += offset->value;
  sum->add_needs(*offset);
  forms.make_exact(*sum, sizetype, gimple_bb(call));
  return std::vector{needs_alone(*sum)};
}

// Not null, and aligned if the last argument asks for that.
Demands pointer_is_valid(const gcall *call, Forms &forms) {
  MaybeForm address = forms.as_integer(gimple_call_arg(call, 0), gimple_bb(call));
  if (!address || TREE_CODE(gimple_call_arg(call, 2)) != INTEGER_CST)
    return std::nullopt;
  const Integer alignment = std::max(Integer(1), integer_of(gimple_call_arg(call, 2)));
  MaybeForm excess = forms.remainder(*address, alignment);
  if (!excess)
    return std::nullopt;
  excess->value = -excess->value;
  address->value -= Polynomial(1);
  return std::vector<SignTest>{{*address, false}, {*excess, false}};
}

Demands does_not_overflow(const gcall *call, Forms &forms) {
  tree result = gimple_call_lhs(call);
  const std::optional<Operation> operation = result ? read_operation(result) : std::nullopt;
  const MaybeForm form =
      operation ? forms.without_overflow(*operation, gimple_bb(call)) : std::nullopt;
  return form ? Demands(std::vector{needs_alone(*form)}) : std::nullopt;
}

} // namespace

Demands demands_of(const Event &check, Forms &forms, Conditions &conditions) {
  if (!check.call)
    return conditions.comparisons(check.taken);
  switch (gimple_call_internal_fn(check.call)) {
  case IFN_UBSAN_BOUNDS:
    return index_in_bounds(check.call, forms);
  case IFN_UBSAN_PTR:
    return pointer_does_not_wrap(check.call, forms);
  case IFN_UBSAN_NULL:
    return pointer_is_valid(check.call, forms);
  case IFN_UBSAN_OBJECT_SIZE: // It checks nothing where the size is unknown.
    return integer_all_onesp(gimple_call_arg(check.call, 2)) ? Demands(std::in_place)
                                                             : std::nullopt;
  default:
    return does_not_overflow(check.call, forms);
  }
}

bool needs_scan(const std::vector<SignTest> &demands, const Forms &forms) {
  for (const SignTest &demand : demands)
    for (const unsigned id : demand.form.needs)
      if (forms.need(id).kind == Need::Kind::Scan)
        return true;
  return false;
}

} // namespace cleave
