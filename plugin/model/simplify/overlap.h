// Settles, for each two affine accesses that may conflict, how they will be told apart: by their
// subscripts if they are to one object, and otherwise by a guard term that their extents are
// disjoint. So are accesses to one object that move in step at an unknown distance, like a[i] and
// a[i + k], for which subscripts could only say "any direction". An opaque access is tested too if
// its reach is known. The rows of a table of pointers are one object once a term has shown that
// they are distinct.
#pragma once

#include "model/guard/assumptions.h"
#include "model/result.h"

namespace cleave {

// Gives the accesses of NEST their subscripts, and clears the conflicts that the guard rules out.
// With PRELOADS_ONLY, which serves a nest that keeps its order, rules out only those with
// preloaded values.
MaybeRefusal resolve_overlaps(Nest &nest, Assumptions &assumptions, bool preloads_only);

} // namespace cleave
