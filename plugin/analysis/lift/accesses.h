// Lifts loads and stores: their addresses, and which of them may conflict.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

// The memory that STMT touches. Opaque if its address is no polynomial that the guard can vouch
// for, or that needs no new term of it unless ASSUME.
Access lift_access(gimple *stmt, bool assume, const Region &region, Symbols &symbols, Forms &forms,
                   Conditions &conditions);

// The array, pointer or member that STMT accesses, as the source names it; may be empty.
std::string accessed_name(gimple *stmt);

// Nest::conflicts for STATEMENTS, which come from SOURCES.
std::vector<std::vector<bool>> find_conflicts(const Region &region,
                                              const std::vector<Statement> &statements,
                                              const std::vector<Source> &sources);

} // namespace cleave
