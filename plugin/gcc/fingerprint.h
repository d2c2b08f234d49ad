// Makes the plugin an input that compiler caches can see.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Arranges for preprocessed output to name the plugin's file and a digest of its contents.
void register_fingerprint(const plugin_name_args &plugin);

} // namespace cleave
