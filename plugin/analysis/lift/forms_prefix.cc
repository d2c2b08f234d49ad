// The forms that hold only in a prefix of a loop (prefix.h): positions in rings, and the values of
// a rehearsal.
#include "analysis/lift/forms.h"

#include "analysis/lift/induction.h"
#include "analysis/lift/rehearsal.h"

namespace cleave {

std::optional<Integer> Forms::step_in_prefix(gphi *phi) const {
  tree value = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(gimple_bb(phi)->loop_father));
  Integer step = 0;
  while (const std::optional<Displacement> moved = displacement_of(value)) {
    step += moved->amount;
    if (moved->origin == gimple_phi_result(phi))
      return step;
    const Ring *ring = region_.ring_at(moved->origin);
    const auto *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(moved->origin));
    if (edge sole = join && region_.defines(moved->origin) ? region_.sole_edge(join) : nullptr)
      value = PHI_ARG_DEF_FROM_EDGE(join, sole);
    else if (ring && ring->is_carried)
      value = ring->unwrapped;
    else
      break;
  }
  return std::nullopt;
}

MaybeForm Forms::at_start(tree name) {
  if (!invariants_.known_at_first(name))
    return std::nullopt;
  if (POINTER_TYPE_P(TREE_TYPE(name)))
    return Form{{}, name, false, needs_of(name)};
  return Form{Polynomial::variable(symbols_.input({name, NULL_TREE}, TREE_TYPE(name))), NULL_TREE,
              true, needs_of(name)};
}

// The prefix ends before this form leaves the ring, which makes it exact.
MaybeForm Forms::of_ring(const Ring &ring) {
  basic_block block = gimple_bb(SSA_NAME_DEF_STMT(ring.name));
  // A mask takes the value modulo a power of two, so it does not matter if that has wrapped.
  MaybeForm form = ring.is_mask ? of(ring.unwrapped, block) : exact(ring.unwrapped, block);
  if (!form || !is_plain(*form))
    return std::nullopt;
  form->exact = true;
  if (ring.is_carried)
    return form;
  const Variable counter = nest_.loops[first_loop].counter;
  const Polynomial pace = form->value.coefficient(counter);
  const MaybeForm first = at_start(ring.name);
  if (!first || !pace.is_constant())
    return std::nullopt;
  form->value = first->value + pace * Polynomial::variable(counter);
  form->add_needs(*first);
  return form;
}

MaybeForm Forms::as_rehearsed(tree name) {
  if (!region_.is_rehearsed() || !region_.defines(name))
    return std::nullopt;
  std::vector<tree> values = symbols_.watched_values();
  values.push_back(name);
  if (!slice_for(region_, invariants_, values))
    return std::nullopt;
  if (is_integer(TREE_TYPE(name)))
    return Form{Polynomial::variable(symbols_.watch(name, NULL_TREE)), NULL_TREE, true, {}};
  // A pointer is watched by its distance from where it began.
  const auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name));
  if (!phi || gimple_bb(phi) != region_.root->header)
    return std::nullopt;
  edge entry = loop_preheader_edge(region_.root);
  tree first = PHI_ARG_DEF_FROM_EDGE(phi, entry);
  MaybeForm form = of(first, entry->src);
  if (form)
    form->value += Polynomial::variable(symbols_.watch(name, first));
  return form;
}

} // namespace cleave
