// Lifts loads and stores: their addresses, and which of them may conflict.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

// The memory that STMT touches. Opaque if its address is no polynomial that the guard can vouch
// for, or that needs no new term of it unless ASSUME.
Access lift_access(Lifted &lifted, Forms &forms, Conditions &conditions, gimple *stmt, bool assume);

// The number under which BASE, a pointer or a declaration, stands in LIFTED's objects.
unsigned object_number(Lifted &lifted, tree base);

// The array, pointer or member that STMT accesses, as the source names it; may be empty.
std::string accessed_name(gimple *stmt);

// Numbers the accesses of LIFTED's nest and fills in its conflicts.
void find_conflicts(Lifted &lifted);

} // namespace cleave
