// The differences between GCC 11 and 16. No other file tests GCC's version.
//
// Each shim has a name of its own and says which release made it necessary. gcc/gcc.h includes
// this file after GCC's headers.
#pragma once

#if GCCPLUGIN_VERSION_MAJOR < 11
#error "cleave needs GCC 11 or later"
#endif

// Older releases do not install insn-opinit.h, without which optabs*.h cannot be included. The
// functions are exported all the same.
#if __has_include(<insn-opinit.h>)
#include <optabs-tree.h>
#else
enum optab_subtype { optab_default, optab_scalar, optab_vector };
bool target_supports_op_p(tree type, tree_code code, optab_subtype subtype = optab_default);
bool expand_vec_cmp_expr_p(tree value_type, tree mask_type, tree_code code);
bool expand_vec_cond_expr_p(tree value_type, tree compared_type, tree_code code);
bool supportable_convert_operation(tree_code code, tree to, tree from, tree_code *operation);
bool can_vec_mask_load_store_p(machine_mode mode, machine_mode mask_mode, bool is_load);
#endif

namespace cleave {

// The loops of FN in the order that FLAGS (LI_*) asks for. GCC 12 replaced FOR_EACH_LOOP_FN.
inline std::vector<class loop *> loops_of(function *fn, unsigned flags) {
  std::vector<class loop *> loops;
#if GCCPLUGIN_VERSION_MAJOR >= 12
  for (class loop *loop : loops_list(fn, flags))
    loops.push_back(loop);
#else
  class loop *loop;
  FOR_EACH_LOOP_FN (fn, loop, flags)
    loops.push_back(loop);
#endif
  return loops;
}

// The least and greatest values recorded for the integer NAME, wherever it is used. GCC 12 replaced
// get_range_info.
inline std::optional<std::pair<wide_int, wide_int>> recorded_bounds(tree name) {
  if (!SSA_NAME_RANGE_INFO(name))
    return std::nullopt;
  int_range<2> range;
#if GCCPLUGIN_VERSION_MAJOR >= 12
  get_global_range_query()->range_of_expr(range, name);
#else
  get_range_info(name, range);
#endif
  if (range.undefined_p() || range.varying_p())
    return std::nullopt;
  return std::pair<wide_int, wide_int>(range.lower_bound(), range.upper_bound());
}

} // namespace cleave
