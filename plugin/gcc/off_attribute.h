// The function attribute cleave_off, which CLEAVE_OFF in <cleave.h> expands to.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

void register_off_attribute(const char *plugin_name);

// Whether FUNCTION_DECL, or the function it was cloned or outlined from, has the attribute.
bool is_marked_off(tree function_decl);

} // namespace cleave
