#include "analysis/lift/live_member.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"

namespace cleave {
namespace {

// The bytes of the class to which POINTER is bound when the function begins; -1 if it is not.
HOST_WIDE_INT bound_bytes(tree pointer) {
  tree parameter = TREE_CODE(pointer) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(pointer)
                       ? SSA_NAME_VAR(pointer)
                       : NULL_TREE;
  // Some firmware calls members through a null pointer, and says so with this option.
  if (!parameter || TREE_CODE(parameter) != PARM_DECL || !flag_delete_null_pointer_checks ||
      (flag_sanitize & SANITIZE_NULL))
    return -1;
  tree type = TREE_TYPE(parameter);
  const bool is_this =
      TREE_CODE(TREE_TYPE(cfun->decl)) == METHOD_TYPE && parameter == DECL_ARGUMENTS(cfun->decl);
  if ((!is_this && TREE_CODE(type) != REFERENCE_TYPE) || TREE_CODE(TREE_TYPE(type)) != RECORD_TYPE)
    return -1;
  return int_size_in_bytes(TREE_TYPE(type));
}

// Whether no call that could free anything runs between the function's entry and the nest.
bool nothing_is_freed_before(const Region &region) {
  constexpr std::size_t most_blocks = 64;
  std::vector<basic_block> pending{loop_preheader_edge(region.root)->src};
  std::set<int> seen;
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    if (block == ENTRY_BLOCK_PTR_FOR_FN(cfun) || !seen.insert(block->index).second)
      continue;
    if (seen.size() > most_blocks)
      return false;
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (gimple *stmt = gsi_stmt(it); gimple_vdef(stmt) && !is_gimple_assign(stmt) &&
                                       !sets_only_errno(stmt) && !is_sanitizer_check(stmt))
        return false;
    for (edge incoming : block->preds)
      pending.push_back(incoming->src);
  }
  return true;
}

// Whether the nest goes through the pointer of LOAD before it tests anything.
bool is_in_use(const Region &region, const gimple *load) {
  for (auto it = gsi_start_nondebug_bb(region.root->header);
       !gsi_end_p(it) && !is_sanitizer_check(gsi_stmt(it)); gsi_next_nondebug(&it))
    if (is_access(gsi_stmt(it)) && same_base(reference_of(gsi_stmt(it)), reference_of(load)))
      return true;
  return false;
}

} // namespace

bool reads_live_member(const Region &region, const gimple *load) {
  if (!is_access(load))
    return false;
  poly_int64 position;
  tree base = get_addr_base_and_unit_offset(reference_of(load), &position);
  HOST_WIDE_INT first = 0;
  if (!base || TREE_CODE(base) != MEM_REF || !position.is_constant(&first) ||
      !tree_fits_shwi_p(fold_convert(ssizetype, TREE_OPERAND(base, 1))))
    return false;
  first += tree_to_shwi(fold_convert(ssizetype, TREE_OPERAND(base, 1)));
  const HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(reference_of(load)));
  return first >= 0 && first <= bound_bytes(TREE_OPERAND(base, 0)) - size &&
         (nothing_is_freed_before(region) || is_in_use(region, load));
}

} // namespace cleave
