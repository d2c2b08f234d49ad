// Checks that the compiler loading the plugin is the one it was built for.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Returns false, after reporting an error, if HOST is another release or has another target.
bool check_host(const plugin_name_args &plugin, const plugin_gcc_version &host);

// Returns false, after reporting an error, if cleave is loaded already.
bool check_only_copy(const plugin_name_args &plugin);

} // namespace cleave
