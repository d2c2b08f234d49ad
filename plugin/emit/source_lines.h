// Ties generated code to the lines that it came from, so that a debugger can stop and step there.
//
// Locations alone are not enough. GDB stops only where a statement is marked as beginning, and only
// at the first such place for a line in each lexical scope, which is in the original loop. So each
// new loop has marks and scopes of its own. The scopes are made with or without -g.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

class SourceLines {
public:
  // What follows is in other scopes than what went before.
  void start_scope();
  // LOCATION, moved into the current scope.
  location_t scoped(location_t location);
  // Whether LOCATION is on another line than the last that this scope was asked about.
  bool is_new_line(location_t location);

private:
  std::map<tree, tree> scopes_; // By the scope in the source that each is nested in.
  expanded_location line_{};
};

// The debug statement that says that work of the source begins at LOCATION, or null without -g.
gimple *statement_mark(location_t location);

} // namespace cleave
