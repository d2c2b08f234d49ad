// The passes run after inlining, where a statement no longer belongs to the function it was
// written in. So a marked function is kept from being inlined. If it must be inlined, its callers
// are marked too. GCC copies attributes to clones and outlined regions, and streams them for LTO.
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

// Keeps the code of NODE, a marked function, out of every function that is not marked.
void isolate(cgraph_node *node);

bool mark_callers(cgraph_node *callee, void * /*data*/) {
  for (cgraph_edge *call = callee->callers; call; call = call->next_caller) {
    tree caller = call->caller->decl;
    if (is_marked_off(caller))
      continue;
    DECL_ATTRIBUTES(caller) =
        tree_cons(get_identifier(attribute_name), NULL_TREE, DECL_ATTRIBUTES(caller));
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

} // namespace

void register_off_attribute(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, isolate_marked_functions, nullptr);
}

bool is_marked_off(tree function_decl) {
  return lookup_attribute(attribute_name, DECL_ATTRIBUTES(function_decl)) != NULL_TREE;
}

} // namespace cleave
