#include "emit/markers.h"

namespace cleave {
namespace {

// No operand in a program can have these names.
constexpr const char *barrier_name = "cleave.barrier";
constexpr const char *placeholder_name = "cleave.placeholder";

tree text(const char *string) { return build_string(static_cast<int>(strlen(string)) + 1, string); }

void add_operand(vec<tree, va_gc> *&list, const char *name, const char *constraint, tree value) {
  vec_safe_push(list, build_tree_list(
                          build_tree_list(name ? text(name) : NULL_TREE, text(constraint)), value));
}

// The value of the first input of STMT, if it is an asm in which that is called NAME.
tree named_input(const gimple *stmt, const char *name) {
  const auto *marker = dyn_cast<const gasm *>(stmt);
  if (!marker || gimple_asm_ninputs(marker) == 0)
    return NULL_TREE;
  tree input = gimple_asm_input_op(marker, 0);
  tree own = TREE_PURPOSE(TREE_PURPOSE(input));
  return own && TREE_CODE(own) == STRING_CST && strcmp(TREE_STRING_POINTER(own), name) == 0
             ? TREE_VALUE(input)
             : NULL_TREE;
}

} // namespace

gasm *make_barrier() {
  vec<tree, va_gc> *inputs = nullptr;
  add_operand(inputs, barrier_name, "i", integer_zero_node);
  gasm *made = gimple_build_asm_vec("", inputs, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(made, true);
  return made;
}

bool is_barrier(const gimple *stmt) { return named_input(stmt, barrier_name); }

gasm *make_placeholder(unsigned number) {
  tree result = make_ssa_name(integer_type_node);
  vec<tree, va_gc> *inputs = nullptr;
  vec<tree, va_gc> *outputs = nullptr;
  add_operand(inputs, placeholder_name, "i", build_int_cst(integer_type_node, number));
  add_operand(inputs, nullptr, "0", integer_one_node);
  add_operand(outputs, nullptr, "=r", result);
  gasm *made = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
  SSA_NAME_DEF_STMT(result) = made;
  return made;
}

std::optional<unsigned> placeholder_number(const gimple *stmt) {
  tree number = named_input(stmt, placeholder_name);
  return number ? std::optional<unsigned>(tree_to_uhwi(number)) : std::nullopt;
}

tree placeholder_result(const gimple *stmt) {
  return TREE_VALUE(gimple_asm_output_op(as_a<const gasm *>(stmt), 0));
}

// A loop's clique goes with it into every copy, and one that no access has means nothing else.
// Clique 1 is the function's own.
unsigned tag_loop(class loop *loop) {
  if (cfun->last_clique < USHRT_MAX)
    cfun->last_clique = std::max<unsigned short>(cfun->last_clique, 1) + 1;
  return loop->owned_clique = cfun->last_clique;
}

bool has_tag(const class loop *loop, unsigned tag) { return loop->owned_clique == tag; }

} // namespace cleave
