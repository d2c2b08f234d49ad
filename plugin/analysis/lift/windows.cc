#include "analysis/lift/windows.h"

namespace cleave {

StatementId lift_window(tree pointer, const Place &place, const Region &region, Symbols &symbols,
                        Forms &forms, Conditions &conditions, Draft &draft,
                        const std::function<StatementId(tree)> &value_of) {
  const Nest &nest = symbols.nest();
  if (!region.is_rehearsed() || place.loop == first_loop || !POINTER_TYPE_P(TREE_TYPE(pointer)))
    return none;
  const MaybeForm form = forms.of(pointer, gimple_bb(SSA_NAME_DEF_STMT(pointer)));
  if (!form || forms.is_plain(*form) || symbols.table_at(form->base))
    return none;
  Polynomial rest = form->value;
  std::vector<std::pair<Watched, Polynomial>> starts;
  for (const Watched &watched : symbols.watched())
    if (rest.mentions(watched.element)) {
      const Polynomial factor = rest.coefficient(watched.element);
      if (nest.loops_in(factor))
        return none;
      starts.emplace_back(watched, factor);
      rest = rest.substituted(watched.element, 0);
    }
  if (!nest.is_plain(rest) || !conditions.meet(form->needs, false))
    return none;

  Place ahead = draft.place_in(region.loops[nest.chain(place.loop)[1]].loop->header, Place::Inits);
  ahead.loop = first_loop;
  const auto index = [&](const Polynomial &value, const Place &at, tree base) {
    Source source;
    source.value = base;
    const StatementId id =
        draft.add(Statement::Kind::Index, at, base ? TREE_TYPE(pointer) : sizetype, {}, source);
    draft[id].index = value;
    return id;
  };
  const auto compute = [&](tree_code code, tree type, std::vector<StatementId> operands) {
    return draft.compute(code, ahead, type, std::move(operands), UNKNOWN_LOCATION);
  };
  const auto as_size = [&](tree value) { return compute(NOP_EXPR, sizetype, {value_of(value)}); };
  StatementId start = index({}, ahead, form->base);
  for (const auto &[watched, factor] : starts) {
    StatementId moved = as_size(watched.value);
    if (watched.origin)
      moved = compute(MINUS_EXPR, sizetype, {moved, as_size(watched.origin)});
    start =
        compute(POINTER_PLUS_EXPR, TREE_TYPE(pointer),
                {start, compute(MULT_EXPR, sizetype, {moved, index(factor, ahead, NULL_TREE)})});
  }
  const StatementId id = draft.compute(POINTER_PLUS_EXPR, place, TREE_TYPE(pointer),
                                       {start, index(rest, place, NULL_TREE)}, UNKNOWN_LOCATION);
  draft[id].work.slots = draft[id].work.latency = 0;
  return id;
}

} // namespace cleave
