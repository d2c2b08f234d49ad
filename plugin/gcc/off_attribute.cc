// The passes run after inlining, where a statement no longer belongs to the function it was
// written in. So the attribute also keeps its function from being inlined. GCC copies attributes
// to clones and outlined regions, and streams them for LTO.
#include "gcc/gcc.h"

#include "gcc/off_attribute.h"

namespace cleave {
namespace {

constexpr const char *attribute_name = "cleave_off";

tree handle_attribute(tree *node, tree /*name*/, tree /*arguments*/, int /*flags*/, bool *discard) {
  if (TREE_CODE(*node) == FUNCTION_DECL) {
    DECL_UNINLINABLE(*node) = 1;
  } else {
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

} // namespace

void register_off_attribute(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
}

bool is_marked_off(tree function_decl) {
  return lookup_attribute(attribute_name, DECL_ATTRIBUTES(function_decl)) != NULL_TREE;
}

} // namespace cleave
