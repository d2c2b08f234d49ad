// The forms of what a nest loads from arrays that the guard can scan: pointers to rows, and
// integers such as the indices of a gather or the sizes of rows.
#include "analysis/lift/forms.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"

namespace cleave {
namespace {

// The most statements that the guard repeats for each element.
constexpr unsigned longest_scan = 8;

// The greatest common divisor of all coefficients but the constant.
Integer step_in(const Polynomial &offset) {
  Integer step = 0;
  for (const auto &[monomial, coefficient] : offset.terms())
    if (!monomial.empty())
      step = gcd(step, coefficient);
  return step;
}

} // namespace

// The address of LOAD, if that walks through an array without wide gaps.
MaybeForm Forms::array_address(gimple *load) {
  tree reference = reference_of(load);
  if (region_.peeled || contains_bitfld_component_ref_p(reference) ||
      TREE_CODE(reference) == BIT_FIELD_REF)
    return std::nullopt;
  MaybeForm form = address(reference, gimple_bb(load));
  if (!form || !is_plain(*form) || form->value.is_constant())
    return std::nullopt;
  const Integer step = step_in(form->value);
  for (const Loop &loop : nest_.loops)
    if (const Polynomial stride = form->value.coefficient(loop.counter);
        !stride.is_constant() || abs(stride.constant()) > step)
      return std::nullopt;
  return form;
}

MaybeForm Forms::as_row(gimple *load) {
  // In a single loop, a test of each row would cost as much as the work on it.
  MaybeForm place = region_.root->inner ? array_address(load) : std::nullopt;
  if (!place)
    return std::nullopt;
  const RowTable table = symbols_.table(place->base, step_in(place->value), place->value.constant(),
                                        gimple_assign_lhs(load));
  Form form{Polynomial::variable(table.pitch) * place->value, symbols_.base_of(table.rows), false,
            place->needs};
  form.needs.insert(need_for(
      {Need::Kind::Scan, place->value, 0, 0, gimple_bb(load), load, place->base, table.pitch}));
  return form;
}

// Adds to LOADS those from which VALUE comes, and returns whether all else in it is invariant or
// can be repeated anywhere.
bool Forms::find_array_loads(tree value, std::vector<gimple *> &loads,
                             std::vector<tree> &invariants, unsigned &budget) {
  if (invariants_.holds(value)) {
    invariants.push_back(value);
    return true;
  }
  gimple *definition = region_.defines(value) ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (!definition || !is_gimple_assign(definition) || !is_readable(value) || budget == 0 ||
      cursor_of(cursors_, definition))
    return false;
  budget--;
  if (is_access(definition)) {
    if (!std::count(loads.begin(), loads.end(), definition))
      loads.push_back(definition);
    return true;
  }
  const std::vector<tree> names = names_used_by(definition);
  return !gimple_could_trap_p(definition) &&
         std::all_of(names.begin(), names.end(),
                     [&](tree name) { return find_array_loads(name, loads, invariants, budget); });
}

MaybeForm Forms::as_element(tree name) {
  std::vector<gimple *> loads;
  Scan scan;
  unsigned budget = longest_scan;
  const BlockInfo *home = region_.find(gimple_bb(SSA_NAME_DEF_STMT(name)));
  if (!home || home->loop == none || !is_integer(TREE_TYPE(name)) ||
      !find_array_loads(name, loads, scan.invariants, budget) || loads.empty())
    return std::nullopt;
  std::vector<Form> places;
  for (gimple *load : loads) {
    const MaybeForm place = array_address(load);
    if (!place)
      return std::nullopt;
    places.push_back(*place);
    const Polynomial apart = place->value - places[0].value;
    if (place->base != places[0].base || !apart.is_constant())
      return std::nullopt;
    scan.loads.emplace_back(load, apart.constant());
  }
  scan.value = name;
  scan.object = symbols_.object(places[0].base);
  scan.step = step_in(places[0].value);
  basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
  const Variable element = symbols_.element(scan, home->loop);
  Form form{Polynomial::variable(element), NULL_TREE, true, {}};
  for (tree invariant : scan.invariants)
    form.needs.merge(needs_of(invariant));
  for (std::size_t i = 0; i < loads.size(); i++) {
    form.add_needs(places[i]);
    form.needs.insert(need_for({Need::Kind::Scan, places[i].value, 0, 0, block, loads[i],
                                places[i].base, i ? std::nullopt : std::optional(element)}));
  }
  return form;
}

} // namespace cleave
