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
#include <optabs.h>
#else
enum can_compare_purpose { ccp_jump, ccp_cmov, ccp_store_flag };
int can_compare_p(rtx_code code, machine_mode mode, can_compare_purpose purpose);
enum optab_subtype { optab_default, optab_scalar, optab_vector };
bool target_supports_op_p(tree type, tree_code code, optab_subtype subtype = optab_default);
bool expand_vec_cmp_expr_p(tree value_type, tree mask_type, tree_code code);
bool expand_vec_cond_expr_p(tree value_type, tree compared_type, tree_code code);
bool supportable_convert_operation(tree_code code, tree to, tree from, tree_code *operation);
bool can_vec_mask_load_store_p(machine_mode mode, machine_mode mask_mode, bool is_load);
#endif

// GCC 12 made the argument const.
#if GCCPLUGIN_VERSION_MAJOR < 12
inline bool gimple_could_trap_p(const gimple *stmt) {
  return gimple_could_trap_p(const_cast<gimple *>(stmt));
}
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

// Whether -ftree-vectorize or its negation was given. Before GCC 12 it had no variable.
inline bool tree_vectorize_given() {
#if GCCPLUGIN_VERSION_MAJOR >= 12
  return global_options_set.x_flag_tree_vectorize;
#else
  return std::any_of(
      save_decoded_options, save_decoded_options + save_decoded_options_count,
      [](const cl_decoded_option &option) { return option.opt_index == OPT_ftree_vectorize; });
#endif
}

// Whether the user has switched the loop vectorizer off. From GCC 12 it is on at -O2.
inline bool vectorizer_turned_off() {
  const bool on_by_default = optimize >= (GCCPLUGIN_VERSION_MAJOR >= 12 ? 2 : 3) && !optimize_size;
  return !flag_tree_loop_vectorize &&
         (on_by_default || tree_vectorize_given() || global_options_set.x_flag_tree_loop_vectorize);
}

// From GCC 15 the vectorizer's cost model for -O2 allows a loop for the remainder.
constexpr bool cheapest_vectorizer_takes_remainders = GCCPLUGIN_VERSION_MAJOR >= 15;

// From GCC 15, the vectorizer reads past the end of an array in a loop that walks down it with
// gaps, as in `for (i = n; i > 0; i -= 4) a[i] = b[i] ^ b[i - 1];`.
constexpr bool vectorizer_overreads_backwards = GCCPLUGIN_VERSION_MAJOR >= 15;
// Before that it does so on the way up, where it takes more statements side by side than a group of
// loads has elements, as in four sums of `b[2 * i]`: see get_group_load_store_type.
constexpr bool vectorizer_overreads_forwards = GCCPLUGIN_VERSION_MAJOR < 15;

// From GCC 13 the last argument of IFN_UBSAN_BOUNDS is the first index that is out of bounds, not
// the last that is within them.
constexpr bool sanitizer_bound_is_exclusive = GCCPLUGIN_VERSION_MAJOR >= 13;

// Whether the target has conversion CODE between two vector types.
inline bool converts_vectors(tree_code code, tree to, tree from) {
  tree_code operation = ERROR_MARK;
  return known_eq(TYPE_VECTOR_SUBPARTS(to), TYPE_VECTOR_SUBPARTS(from)) &&
         supportable_convert_operation(code, to, from, &operation);
}

// Whether the target can choose between the elements of two vectors by a mask. GCC 15 dropped the
// comparison's code.
inline bool selects_by_mask(tree vector) {
#if GCCPLUGIN_VERSION_MAJOR >= 15
  return expand_vec_cond_expr_p(vector, truth_type_for(vector));
#else
  return expand_vec_cond_expr_p(vector, truth_type_for(vector), SSA_NAME);
#endif
}

// A load of VECTOR from ADDRESS in the lanes where MASK is true. From GCC 15 it names what the
// others get.
inline gcall *build_masked_load(tree address, tree alias, tree mask, [[maybe_unused]] tree vector) {
#if GCCPLUGIN_VERSION_MAJOR >= 15
  return gimple_build_call_internal(IFN_MASK_LOAD, 4, address, alias, mask, build_zero_cst(vector));
#else
  return gimple_build_call_internal(IFN_MASK_LOAD, 3, address, alias, mask);
#endif
}

// Copies the first COUNT iterations of LOOP to before it. GCC 12 renamed the function.
inline bool peel_iterations(class loop *loop, unsigned count) {
  auto_sbitmap never_exits(count + 1);
  bitmap_clear(never_exits);
#if GCCPLUGIN_VERSION_MAJOR >= 12
  return gimple_duplicate_loop_body_to_header_edge(
#else
  return gimple_duplicate_loop_to_header_edge(
#endif
      loop, loop_preheader_edge(loop), count, never_exits, nullptr, nullptr,
      DLTHE_FLAG_UPDATE_FREQ);
}

// Keeps later passes from warning about DECLARATION. GCC 12 replaced TREE_NO_WARNING.
inline void silence_warnings(tree declaration) {
#if GCCPLUGIN_VERSION_MAJOR >= 12
  suppress_warning(declaration);
#else
  TREE_NO_WARNING(declaration) = 1;
#endif
}

// Keeps later passes from warning that VARIABLE is not initialized; in GCC 11, of anything else
// too.
inline void silence_uninitialized(tree variable) {
#if GCCPLUGIN_VERSION_MAJOR >= 12
  suppress_warning(variable, OPT_Wuninitialized);
#else
  TREE_NO_WARNING(variable) = 1;
#endif
}

// Whether a failed check of SANITIZER (SANITIZE_*) ends the program. GCC 13 lets each trap or not.
inline bool sanitizer_stops(unsigned sanitizer) {
#if GCCPLUGIN_VERSION_MAJOR >= 13
  const bool traps = flag_sanitize_trap & sanitizer;
#else
  const bool traps = flag_sanitize_undefined_trap_on_error;
#endif
  return traps || !(flag_sanitize_recover & sanitizer);
}

// The last argument of IFN_UBSAN_BOUNDS is the greatest index that passes; from GCC 13, one more.
constexpr tree_code sanitized_index_order = GCCPLUGIN_VERSION_MAJOR >= 13 ? LT_EXPR : LE_EXPR;

// Whether STATEMENT is an [[assume]] whose condition is in a function, which GCC 13 introduced.
inline bool is_outlined_assumption([[maybe_unused]] const gimple *statement) {
#if GCCPLUGIN_VERSION_MAJOR >= 13
  return gimple_call_internal_p(statement, IFN_ASSUME);
#else
  return false;
#endif
}

// The clobber after which a variable of TYPE gives up its stack slot. GCC 12 made it a kind of its
// own, and GCC 14 renamed that.
inline tree end_of_life(tree type) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  return build_clobber(type, CLOBBER_STORAGE_END);
#elif GCCPLUGIN_VERSION_MAJOR >= 12
  return build_clobber(type, CLOBBER_EOL);
#else
  return build_clobber(type);
#endif
}

} // namespace cleave
