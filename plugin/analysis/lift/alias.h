// Whether two memory references of a nest can touch the same bytes in any two iterations.
//
// GCC's oracle compares two references at one point of the program, so only its reasoning about
// bases carries over.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// Types are consulted only for a READ_AFTER_WRITE, since a store may reuse storage for a new type.
bool may_overlap(const Region &region, tree earlier, tree later, bool read_after_write);

// The same for two statements, each an access, a pure call or a call that sets errno, of which one
// at least is not a load. With SAME_OBJECT, types do not count.
bool may_conflict(const Region &region, const gimple *earlier, const gimple *later,
                  bool same_object = false);

// Whether A and B go through the same variable or pointer.
bool same_base(tree a, tree b);

// The memory that STMT, a load or a store, touches.
tree reference_of(const gimple *stmt);

} // namespace cleave
