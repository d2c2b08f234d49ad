#include "emit/source_lines.h"

namespace cleave {
namespace {

// GCC and GDB both drop a scope that declares nothing. A label is the least that it can declare.
tree make_scope(tree parent, location_t location) {
  tree label =
      build_decl(LOCATION_LOCUS(location), LABEL_DECL, get_identifier("cleave"), void_type_node);
  DECL_CONTEXT(label) = current_function_decl;
  DECL_ARTIFICIAL(label) = 1;

  tree scope = make_node(BLOCK);
  TREE_USED(scope) = 1;
  BLOCK_VARS(scope) = label;
  BLOCK_SUPERCONTEXT(scope) = parent;
  BLOCK_CHAIN(scope) = std::exchange(BLOCK_SUBBLOCKS(parent), scope);
  return scope;
}

} // namespace

void SourceLines::start_scope() {
  scopes_.clear();
  line_ = {};
}

location_t SourceLines::scoped(location_t location) {
  tree parent = LOCATION_BLOCK(location);
  if (!parent)
    return location;
  tree &scope = scopes_[parent];
  if (!scope)
    scope = make_scope(parent, location);
  return set_block(location, scope);
}

bool SourceLines::is_new_line(location_t location) {
  const expanded_location last = std::exchange(line_, expand_location(location));
  return line_.line != last.line || line_.file != last.file;
}

gimple *statement_mark(location_t location) {
  if (!MAY_HAVE_DEBUG_MARKER_STMTS || !cfun->debug_nonbind_markers || !LOCATION_LOCUS(location))
    return nullptr;
  return gimple_build_debug_begin_stmt(LOCATION_BLOCK(location), location);
}

} // namespace cleave
