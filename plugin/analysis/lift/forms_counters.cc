// The forms of what loops count.
#include "analysis/lift/forms.h"

#include "analysis/lift/induction.h"

namespace cleave {

MaybeForm Forms::of_phi(gphi *phi) {
  basic_block block = gimple_bb(phi);
  if (region_.joins_opaque(block))
    return std::nullopt;
  if (edge sole = region_.sole_edge(phi)) {
    tree argument = PHI_ARG_DEF_FROM_EDGE(phi, sole);
    const LoopId left = region_.loop_left_by(sole);
    if (left == none)
      return of(argument, block);
    return lasts_.count(left) ? at_exit(of(argument, sole->src), left) : std::nullopt;
  }
  if (block != block->loop_father->header)
    return of_join(phi, get_immediate_dominator(CDI_DOMINATORS, block), region_.edges_into(block));
  MaybeForm form = induction(phi);
  tree type = TREE_TYPE(gimple_phi_result(phi));
  if (form && is_integer(type) && TYPE_OVERFLOW_UNDEFINED(type))
    make_exact(*form, type, block);
  return form;
}

MaybeForm Forms::at_exit(MaybeForm form, LoopId loop) const {
  // A Piecewise or an Element symbol stands for a value within one iteration.
  if (!form || !nest_.is_plain(form->value))
    return std::nullopt;
  form->value = form->value.substituted(nest_.loops[loop].counter, lasts_.at(loop));
  return form;
}

MaybeForm Forms::step(gphi *phi) {
  tree type = TREE_TYPE(gimple_phi_result(phi));
  tree gain = is_integer(type) || POINTER_TYPE_P(type) ? step_of(phi) : NULL_TREE;
  if (const std::optional<Integer> fixed =
          !gain && !region_.rings.empty() ? step_in_prefix(phi) : std::nullopt)
    return Form{reduced(*fixed, TYPE_PRECISION(type)), NULL_TREE, true, {}};
  MaybeForm form =
      gain ? of(gain, loop_preheader_edge(gimple_bb(phi)->loop_father)->src) : std::nullopt;
  if (!form || form->base || nest_.loops_in(form->value))
    return std::nullopt;
  // The guard cannot vouch for what a peeled iteration loaded.
  if (region_.peeled && gimple_bb(phi) == region_.root->header &&
      std::any_of(form->needs.begin(), form->needs.end(), [&](unsigned id) {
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
  const LoopId id = region_.find(loop->header)->loop;
  const Variable counter = nest_.loops[id].counter;
  tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
  const bool starts_late = id == first_loop && region_.starts_late();
  MaybeForm form;
  if (!starts_late || (region_.peeled && settles(phi)))
    form = of(next, loop->latch);
  else if (trailing_distance(phi).value_or(none) <= region_.peeled)
    form = induction(as_a<gphi *>(SSA_NAME_DEF_STMT(next)));
  if (!form || !nest_.is_plain(form->value))
    return std::nullopt;
  form->value = form->value.substituted(counter, Polynomial::variable(counter) - Polynomial(1));
  form->exact = false;
  if (starts_late)
    return form;
  edge entry = loop_preheader_edge(loop);
  const MaybeForm first = of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src);
  if (!first || first->base != form->base ||
      first->value != form->value.substituted(counter, first_of(id)))
    return std::nullopt;
  form->add_needs(*first);
  return form;
}

MaybeForm Forms::induction(gphi *phi) {
  class loop *loop = gimple_bb(phi)->loop_father;
  const LoopId id = region_.find(loop->header)->loop;
  const MaybeForm stride = step(phi);
  if (!stride)
    return previous_value(phi);
  edge entry = loop_preheader_edge(loop);
  MaybeForm form = region_.rings.empty() ? of(PHI_ARG_DEF_FROM_EDGE(phi, entry), entry->src)
                                         : at_start(gimple_phi_result(phi));
  if (!form)
    return std::nullopt;
  const Polynomial passed = Polynomial::variable(nest_.loops[id].counter) - first_of(id) +
                            Polynomial(id == first_loop ? long{region_.peeled} : 0);
  form->value = reduced(form->value + stride->value * passed,
                        TYPE_PRECISION(TREE_TYPE(gimple_phi_result(phi))));
  form->exact = false;
  form->add_needs(*stride);
  return form;
}

MaybeForm Forms::of_cursor(const Cursor &cursor, gimple *access) {
  tree name = gimple_assign_lhs(cursor.first_load);
  tree type = TREE_TYPE(name);
  if (!is_integer(type) && !POINTER_TYPE_P(type))
    return std::nullopt;
  Form form{{}, name, false, needs_of(name)};
  if (is_integer(type))
    form = {Polynomial::variable(symbols_.input({name, NULL_TREE}, type)), NULL_TREE, false,
            form.needs};
  form.value += Polynomial::variable(nest_.loops[first_loop].counter) * Polynomial(cursor.step()) +
                Polynomial(cursor.accesses.at(access));
  form.value = reduced(form.value, TYPE_PRECISION(type));
  return form;
}

} // namespace cleave
