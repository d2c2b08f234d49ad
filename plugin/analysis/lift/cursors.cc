#include "analysis/lift/cursors.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"
#include "analysis/lift/induction.h"
#include "analysis/operation.h"

namespace cleave {
namespace {

// VALUE less what the iteration found in CURSOR, if that is a constant.
std::optional<Integer> advance_of(const Cursor &cursor, tree value) {
  const std::optional<Displacement> moved = displacement_of(value);
  const auto load =
      moved ? cursor.accesses.find(SSA_NAME_DEF_STMT(moved->origin)) : cursor.accesses.end();
  if (load == cursor.accesses.end())
    return std::nullopt;
  return load->second + moved->amount;
}

// The cursor that FIRST loads. Each access to it must run in every iteration.
std::optional<Cursor> follow(const Region &region, const std::vector<gimple *> &accesses,
                             gimple *first) {
  tree place = reference_of(first);
  Cursor cursor;
  cursor.first_load = first;
  Integer advance = 0;
  for (gimple *access : accesses) {
    if (!same_base(place, reference_of(access)) ||
        !may_overlap(region, place, reference_of(access), false))
      continue;
    if ((cursor.accesses.empty() && access != first) ||
        !operand_equal_p(place, reference_of(access), 0) ||
        region.find(gimple_bb(access))->path != region.loops[0].entry)
      return std::nullopt;
    if (gimple_vdef(access)) {
      const std::optional<Integer> stored = advance_of(cursor, gimple_assign_rhs1(access));
      if (!stored)
        return std::nullopt;
      advance = *stored;
      cursor.last_store = access;
    }
    cursor.accesses[access] = advance;
  }
  return cursor.last_store ? std::optional(cursor) : std::nullopt;
}

bool may_begin_cursor(Invariants &invariants, gimple *load) {
  if (gimple_vdef(load) || !is_readable(gimple_assign_lhs(load)) ||
      contains_bitfld_component_ref_p(reference_of(load)))
    return false;
  const std::vector<tree> names = names_used_by(load);
  return std::all_of(names.begin(), names.end(), [&](tree it) { return invariants.holds(it); }) &&
         invariants.known_at_first(gimple_assign_lhs(load));
}

} // namespace

Cursors find_cursors(const Region &region, Invariants &invariants) {
  if (region.loops.size() > 1 || region.root->inner || region.peeled || region.is_prefix)
    return {};
  const std::vector<gimple *> accesses = accesses_in(region);
  Cursors cursors;
  for (gimple *load : accesses)
    if (may_begin_cursor(invariants, load))
      if (std::optional<Cursor> cursor = follow(region, accesses, load))
        cursors.push_back(std::move(*cursor));
  return cursors;
}

const Cursor *cursor_of(const Cursors &cursors, gimple *stmt) {
  for (const Cursor &cursor : cursors)
    if (cursor.accesses.count(stmt))
      return &cursor;
  return nullptr;
}

} // namespace cleave
