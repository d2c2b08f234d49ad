// Schedules and edits as text: in full for the pass dump, and as pseudo-code for the report.
#pragma once

#include "model/schedule/edit.h"

namespace cleave {

// "sink i1", for an EDIT of a loop over DIM.
std::string print(const Edit &edit, DimId dim);

// One line for each node, indented. Steps are listed by number.
std::string dump(const Nest &nest, const Layout &layout);

// The same with only what the user wrote: the stores and the carried variables, by name and line.
std::vector<std::string> pseudo_code(const Nest &nest, const Layout &layout);

} // namespace cleave
