// The passes run after inlining, where a statement no longer belongs to the function it was
// written in. So a marked function is kept from being inlined. If it must be inlined, its callers
// are marked too. GCC copies attributes to clones and to the regions of OpenMP and OpenACC, and
// streams them for LTO. It does not copy them to a loop that it outlines by itself.
#include "gcc/gcc.h"

#include "gcc/off_attribute.h"

namespace cleave {
namespace {

constexpr const char *attribute_name = "cleave_off";

tree handle_attribute(tree *node, tree /*name*/, tree /*arguments*/, int /*flags*/, bool *discard) {
  if (TREE_CODE(*node) != FUNCTION_DECL) {
    warning(OPT_Wattributes, "%<CLEAVE_OFF%> applies only to functions");
    *discard = true;
  }
  return NULL_TREE;
}

void add_attribute(void * /*gcc_data*/, void * /*user_data*/) {
  static attribute_spec attribute;
  attribute.name = attribute_name;
  attribute.decl_required = true;
  attribute.handler = handle_attribute;
  register_attribute(&attribute);
}

void mark_off(tree function_decl) {
  DECL_ATTRIBUTES(function_decl) =
      tree_cons(get_identifier(attribute_name), NULL_TREE, DECL_ATTRIBUTES(function_decl));
}

// Keeps the code of NODE, a marked function, out of every function that is not marked.
void isolate(cgraph_node *node);

bool mark_callers(cgraph_node *callee, void * /*data*/) {
  for (cgraph_edge *call = callee->callers; call; call = call->next_caller) {
    tree caller = call->caller->decl;
    if (is_marked_off(caller))
      continue;
    mark_off(caller);
    isolate(call->caller);
  }
  return false;
}

void isolate(cgraph_node *node) {
  if (lookup_attribute("always_inline", DECL_ATTRIBUTES(node->decl)))
    node->call_for_symbol_and_aliases(mark_callers, nullptr, true);
  else
    DECL_UNINLINABLE(node->decl) = 1;
}

// Runs once the call graph is built, before the first inlining.
void isolate_marked_functions(void * /*gcc_data*/, void * /*user_data*/) {
  if (in_lto_p)
    return;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (is_marked_off(node->decl))
      isolate(node);
}

// A function that a late pass makes, as -ftree-parallelize-loops does, waits in cgraph_new_nodes.
// While a marked function is compiled, this is the index there of the first that it gives rise to.
std::optional<unsigned> first_outlined;

void watch_for_outlining(void * /*gcc_data*/, void * /*user_data*/) {
  first_outlined.reset();
  if (is_marked_off(current_function_decl))
    first_outlined = cgraph_new_nodes.length();
}

void mark_outlined_functions(void * /*gcc_data*/, void * /*user_data*/) {
  if (first_outlined)
    for (unsigned i = *first_outlined; i < cgraph_new_nodes.length(); i++)
      mark_off(cgraph_new_nodes[i]->decl);
}

} // namespace

void register_off_attribute(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, isolate_marked_functions, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_PASSES_START, watch_for_outlining, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_PASSES_END, mark_outlined_functions, nullptr);
}

bool is_marked_off(tree function_decl) {
  return lookup_attribute(attribute_name, DECL_ATTRIBUTES(function_decl)) != NULL_TREE;
}

} // namespace cleave
